"""The typing that a method sees."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._random import generators

Floats = NDArray[np.float64]
Rows = NDArray[Any]
A = TypeVar("A", bound="Attempts")


class Keystrokes:
    """One attempt's keystrokes in press order. Times are milliseconds from its first press."""

    def __init__(
        self,
        keys: Sequence[str],
        press: ArrayLike,
        release: ArrayLike,
        channels: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        self.keys: list[str] = list(keys)
        """Names such as "a" and "backspace"."""
        self.press: Floats = np.array(press, np.float64)
        self.release: Floats = np.array(release, np.float64)
        self.channels: dict[str, Floats] = {name: np.array(v, np.float64) for name, v in (channels or {}).items()}
        """A value for each keystroke, by names such as "pressure"; NaN where one is missing."""

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def hold(self) -> Floats:
        """How long each key was down."""
        return self.release - self.press

    @property
    def press_to_press(self) -> Floats:
        """From each press to the next."""
        return self.press[1:] - self.press[:-1]

    @property
    def flight(self) -> Floats:
        """From each release to the next press; negative where keys overlap."""
        return self.press[1:] - self.release[:-1]


@dataclass(frozen=True)
class Table:
    """The originals, of which a method gets only copies: it may write to them without spoiling later calls."""

    features: Floats
    feature_names: tuple[str, ...]
    keystrokes: Callable[[int], Keystrokes] | None


class Digest(ISeedSequence):
    """Seeds a generator with a hash as it is. NumPy's own mixing would take ten times as long."""

    def __init__(self, content: bytes) -> None:
        self.digest = hashlib.blake2b(content).digest()

    def generate_state(self, n_words: int, dtype: DTypeLike = np.uint32) -> NDArray[Any]:
        return np.frombuffer(self.digest, dtype, n_words)


def copy_of(keystrokes: Sequence[Keystrokes], row: int) -> Keystrokes:
    return copy.deepcopy(keystrokes[row])


class Attempts:
    """Pieces of typing to enroll, or to accept or reject. Index it as you would an array's rows."""

    def __init__(
        self,
        features: ArrayLike,
        *,
        feature_names: Sequence[str] | None = None,
        keystrokes: Sequence[Keystrokes] | None = None,
        seed: int = 0,
    ) -> None:
        """Make attempts for a test, from a row of features for each."""
        rows = np.array(features, np.float64)
        if rows.ndim != 2:
            raise ValueError(f"features must have a row for each attempt, not the shape {rows.shape}")
        names = tuple(feature_names or (f"feature[{i}]" for i in range(rows.shape[1])))
        if len(names) != rows.shape[1] or (keystrokes is not None and len(keystrokes) != len(rows)):
            raise ValueError("give one name for each column of features, and one Keystrokes for each row")
        self._table = Table(rows, names, None if keystrokes is None else partial(copy_of, keystrokes))
        self._rows: Rows = np.arange(len(rows))
        self._seed = seed

    @classmethod
    def _of(cls: type[A], table: Table, rows: Rows | None = None, seed: int = 0) -> A:
        attempts = cls.__new__(cls)
        attempts._table, attempts._seed = table, seed
        attempts._rows = np.arange(len(table.features)) if rows is None else rows
        return attempts

    @cached_property
    def features(self) -> Floats:
        """A row for each attempt. Times are in milliseconds."""
        return self._table.features.take(self._rows, axis=0)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """A name for each column of features, such as "hold[3]"."""
        return self._table.feature_names

    @cached_property
    def keystrokes(self) -> list[Keystrokes]:
        """The keystrokes of each attempt."""
        if self._table.keystrokes is None:
            raise ValueError("these attempts have no keystrokes: is features_only set in the method's needs?")
        return [self._table.keystrokes(row) for row in self._rows.tolist()]

    @cached_property
    def rngs(self) -> list[np.random.Generator]:
        """A generator for each attempt, for use in score.

        Its numbers depend on the template and the attempt's content alone, so they are the same in any batch and order.
        """
        generators.note_use()
        return [np.random.Generator(np.random.PCG64(self._digest(row))) for row in self._rows.tolist()]

    def _digest(self, row: int) -> Any:
        content = b"%d " % self._seed + self._table.features[row].tobytes()
        if self._table.keystrokes is not None:
            content += self._table.keystrokes(row).press.tobytes()
        return Digest(content)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Stand for the features wherever an array is expected."""
        return np.array(self.features, dtype)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle these rows alone, as for a worker process, and not the table that they are from."""
        generators.note_use()  # that process may use rngs
        table, rows = self._table, self._rows.tolist()
        keystrokes = None if table.keystrokes is None else partial(copy_of, [table.keystrokes(row) for row in rows])
        own = Table(table.features[rows], table.feature_names, keystrokes)
        return vars(self) | {"_table": own, "_rows": np.arange(len(rows))}

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self: A) -> Iterator[A]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self: A, index: int | slice | Sequence[int] | NDArray[Any]) -> A:
        chosen = [index] if isinstance(index, (int, np.integer)) else np.atleast_1d(np.arange(len(self))[index])
        part = self._of(self._table, self._rows[chosen], self._seed)
        # Labels go along, and so do the author's changes to the features.
        for name in vars(self).keys() & {"features", "typist", "session"}:
            vars(part)[name] = vars(self)[name][chosen]
        return part


class Background(Attempts):
    """Other people's attempts. Equal labels mean the same typist or session, and nothing more."""

    typist: NDArray[np.int64]
    session: NDArray[np.int64]

    def __init__(self, features: ArrayLike, *, typist: ArrayLike, session: ArrayLike = 0, **options: Any) -> None:
        """Make a background for a test. The options are those of Attempts."""
        super().__init__(features, **options)
        self.typist = np.broadcast_to(typist, len(self)).astype(np.int64)
        self.session = np.broadcast_to(session, len(self)).astype(np.int64)
