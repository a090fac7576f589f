"""Keystrokes in three forms: those of one attempt, those of many end to end, and arrays for a network."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Rows = NDArray[Any]

KEY_CODES = 256
"""Every key code is less than this."""
BLOCK = 1 << 18
"""So many keystrokes are converted at a time, which bounds the memory beside the result."""
_NAMED_KEYS = {"backspace": 8, "tab": 9, "enter": 13, "shift": 16, "caps_lock": 20, "space": 32, "delete": 127}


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


class Padded(NamedTuple):
    """The first n keystrokes of each attempt. After the end of a shorter one, all three hold zeros."""

    keys: Any
    """int64, attempts by n: each key's key_code."""
    values: Any
    """float32, attempts by n by 3 or more: hold, press-to-press and flight in milliseconds, then any channels.

    The second and third are from the key before, and 0 for the first key.
    """
    mask: Any
    """bool, attempts by n: true where there is a keystroke."""

    def to(self, device: Any) -> Padded:
        """Return the same as PyTorch tensors on a device."""
        return Padded(*(import_module("torch").as_tensor(array, device=device) for array in self))


@cache
def key_code(name: str) -> int:
    """Return a key's number, which is the same in every dataset, and never 0.

    That is the ASCII code where there is one. Rarer keys share the numbers from 128.
    """
    if len(name) == 1 and " " < name <= "~":
        return ord(name)
    return _NAMED_KEYS.get(name) or 128 + zlib.crc32(name.encode("utf-8", "replace")) % (KEY_CODES - 128)


@dataclass(frozen=True)
class Columns:
    """Many attempts' keystrokes. Those of row i are from starts[i] up to starts[i + 1]."""

    starts: NDArray[np.int64]
    keys: NDArray[Any]
    """Indexes into key_names."""
    key_names: Sequence[str]
    press: Floats
    release: Floats
    channels: Mapping[str, Floats]

    @classmethod
    def of(cls, attempts: Sequence[Keystrokes]) -> Columns:
        if any(len(v) != len(k) for k in attempts for v in (k.press, k.release, *k.channels.values())):
            raise ValueError("Keystrokes needs a press, a release and a value of each channel for each key")
        numbers: dict[str, int] = {}
        keys = np.array([numbers.setdefault(key, len(numbers)) for k in attempts for key in k.keys], np.intp)
        return cls(
            np.cumsum([0, *map(len, attempts)]),
            keys,
            list(numbers),
            np.concatenate([np.empty(0), *(k.press for k in attempts)]),
            np.concatenate([np.empty(0), *(k.release for k in attempts)]),
            {
                name: np.concatenate([k.channels.get(name, np.full(len(k), np.nan)) for k in attempts])
                for name in sorted({name for k in attempts for name in k.channels})
            },
        )

    @cached_property
    def _bounds(self) -> list[int]:
        return [*self.starts.tolist()]

    @cached_property
    def _names(self) -> NDArray[Any]:
        return np.array(self.key_names, object)

    @cached_property
    def _measured(self) -> dict[str, list[bool]]:
        """Whether each attempt has any value of each channel."""
        counts = {name: np.append(0, np.cumsum(~np.isnan(values))) for name, values in self.channels.items()}
        return {name: (np.diff(count[self.starts]) > 0).tolist() for name, count in counts.items()}

    def span(self, row: int) -> slice:
        return slice(self._bounds[row], self._bounds[row + 1])

    def keystrokes(self, row: int) -> Keystrokes:
        part = self.span(row)
        # Leaving out empty channels keeps an attempt the same whichever others came with it.
        present = {name: values[part] for name, values in self.channels.items() if self._measured[name][row]}
        return Keystrokes(self._names.take(self.keys[part]).tolist(), self.press[part], self.release[part], present)

    def content(self, row: int) -> bytes:
        part = self.span(row)
        return b"".join(
            [array[part].tobytes() for array in (self.keys, self.press, self.release, *self.channels.values())]
        )

    def padded(self, rows: Rows, n: int, channels: Sequence[str]) -> Padded:
        if n < 1:
            raise ValueError(f"padded needs a length of at least 1, not {n}")
        if missing := set(channels) - self.channels.keys():
            raise ValueError(f"the data has no channel {min(missing)!r}: name it in the method's needs")
        shape = len(rows), n
        whole = Padded(
            np.zeros(shape, np.int64), np.zeros((*shape, 3 + len(channels)), np.float32), np.zeros(shape, bool)
        )
        for start in range(0, len(rows), step := max(1, BLOCK // n)):
            block = slice(start, start + step)
            self._pad(rows[block], channels, *(array[block] for array in whole))
        return whole

    def _pad(self, rows: Rows, channels: Sequence[str], keys: Any, values: Any, mask: Any) -> None:
        first = self.starts[rows, None]
        places = first + np.arange(mask.shape[1])
        mask[:] = places < self.starts[rows + 1, None]
        these, before = places[mask], np.maximum(places - 1, first)[mask]
        press = self.press[these]
        flight = np.where(these == before, 0, press - self.release[before])
        columns = [self.release[these] - press, press - self.press[before], flight]
        columns += [np.nan_to_num(self.channels[name][these]) for name in channels]
        keys[mask] = np.array([key_code(name) for name in self.key_names], np.int64)[self.keys[these]]
        values[mask] = np.stack(columns, axis=1)
