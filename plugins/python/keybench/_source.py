"""The class that a source's author fills in."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from numpy.typing import ArrayLike

from ._plugin import Plugin


@dataclass(frozen=True)
class Recording:
    """One subject's keystrokes on one keyboard in one session and sample.

    Recordings may come in any order. Those with the same four labels are pieces of one, and must share a clock.
    """

    subject: str
    keys: Sequence[str]
    """Characters or usual names; keybench makes "BKSP" and "Key.backspace" one."""
    press: ArrayLike
    """Milliseconds on any clock, kept to the microsecond."""
    release: ArrayLike
    keyboard: str = ""
    session: str = ""
    sample: str = ""
    channels: Mapping[str, ArrayLike] = field(default_factory=dict)
    """A value for each keystroke, NaN where one is missing.

    The names are pressure, size, x, y, and accel_, rotation_ or gravity_ followed by x, y or z.
    """


class Source(Plugin, ABC):
    """A reader or generator of typing."""

    synthetic: bool = False
    """No person typed this. Such a source runs without --data too."""
    sessions_by_time: bool = False
    """Session labels carry no order, so their first presses decide it."""
    samples_by_time: bool = False
    remarks: Sequence[str] = ()
    """What a reader of the figures must know of this data. They go into the notes of every scorecard."""

    @abstractmethod
    def read(self, path: Path) -> Iterable[Recording]:
        """Yield every recording at the absolute path. For bad data, raise InputError with file, line and cause."""

    def note(self, what: str, count: int = 1) -> None:
        """Count something that was met and handled, such as "auto-repeat events"."""
        self._notes[what, False] += count

    def drop(self, why: str, count: int = 1) -> None:
        """Count rows that are left out, by their reason."""
        self._notes[why, True] += count

    @cached_property
    def _notes(self) -> Counter[tuple[str, bool]]:
        return Counter()
