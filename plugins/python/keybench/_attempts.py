"""The typing that a method sees."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._keystrokes import Columns, Floats, Keystrokes, Padded, Rows
from ._random import generators

A = TypeVar("A", bound="Attempts")


@dataclass(frozen=True)
class Table:
    """The originals, of which a method gets only copies: it may write to them without spoiling later calls."""

    features: Floats
    feature_names: tuple[str, ...]
    unpack: Callable[[], Columns] | None
    """Gives the keystrokes. It runs at first use, so that a method that only reads features pays nothing."""

    @cached_property
    def columns(self) -> Columns:
        if self.unpack is None:
            raise ValueError("these attempts have no keystrokes: is features_only set in the method's needs?")
        return self.unpack()


class Digest(ISeedSequence):
    """Seeds a generator with a hash as it is. NumPy's own mixing would take ten times as long."""

    def __init__(self, content: bytes) -> None:
        self.digest = hashlib.blake2b(content).digest()

    def generate_state(self, n_words: int, dtype: DTypeLike = np.uint32) -> NDArray[Any]:
        return np.frombuffer(self.digest, dtype, n_words)


class Attempts:
    """Pieces of typing to enroll, or to accept or reject. Index it as you would an array's rows."""

    def __init__(
        self,
        features: ArrayLike | None = None,
        *,
        feature_names: Sequence[str] | None = None,
        keystrokes: Sequence[Keystrokes] | None = None,
        seed: int = 0,
    ) -> None:
        """Make attempts for a test, from a row of features for each, or its keystrokes, or both."""
        if features is None and keystrokes is None:
            raise ValueError("give the attempts' features, or keystrokes=, or both")
        rows = np.empty((len(keystrokes or ()), 0)) if features is None else np.array(features, np.float64)
        if rows.ndim != 2:
            raise ValueError(f"features must have a row for each attempt, not the shape {rows.shape}")
        names = tuple(feature_names or (f"feature[{i}]" for i in range(rows.shape[1])))
        if len(names) != rows.shape[1] or (keystrokes is not None and len(keystrokes) != len(rows)):
            raise ValueError("give one name for each column of features, and one Keystrokes for each row")
        self._table = Table(rows, names, None if keystrokes is None else partial(Columns.of, list(keystrokes)))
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
        if not self._table.feature_names:
            raise ValueError("these attempts were made from keystrokes alone: those from keybench.load have features")
        return self._table.features.take(self._rows, axis=0)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """A name for each column of features, such as "hold[3]"."""
        return self._table.feature_names

    @cached_property
    def keystrokes(self) -> list[Keystrokes]:
        """The keystrokes of each attempt."""
        return list(map(self._table.columns.keystrokes, self._rows.tolist()))

    def padded(self, n: int, channels: Sequence[str] = ()) -> Padded:
        """Return the keys, times and mask of each attempt's first n keystrokes, as arrays for a network.

        The channels that are named follow the times, with 0 for a missing value.
        """
        return self._table.columns.padded(self._rows, n, channels)

    @cached_property
    def rngs(self) -> list[np.random.Generator]:
        """A generator for each attempt, for use in score.

        Its numbers depend on the template and the attempt's content alone, so they are the same in any batch and order.
        """
        generators.note_use()
        return [np.random.Generator(np.random.PCG64(self._digest(row))) for row in self._rows.tolist()]

    def _digest(self, row: int) -> Any:
        content = b"%d " % self._seed + self._table.features[row].tobytes()
        if self._table.unpack is not None:
            content += self._table.columns.press[self._table.columns.span(row)].tobytes()
        return Digest(content)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Stand for the features wherever an array is expected."""
        return np.array(self.features, dtype)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle these rows alone, as for a worker process, and not the table that they are from."""
        generators.note_use()  # that process may use rngs
        table, rows = self._table, self._rows.tolist()
        unpack = None if table.unpack is None else partial(Columns.of, list(map(table.columns.keystrokes, rows)))
        own = Table(table.features[rows], table.feature_names, unpack)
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

    def __init__(
        self, features: ArrayLike | None = None, *, typist: ArrayLike, session: ArrayLike = 0, **options: Any
    ) -> None:
        """Make a background for a test. The options are those of Attempts."""
        super().__init__(features, **options)
        self.typist = np.broadcast_to(typist, len(self)).astype(np.int64)
        self.session = np.broadcast_to(session, len(self)).astype(np.int64)
