"""Unpacks the arrays that keybench sends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from . import keybench_pb2 as wire
from ._attempts import Table
from ._keystrokes import BLOCK, Columns, Floats
from ._method import Setup


def unpack_setup(setup: wire.Setup) -> Setup:
    return Setup(
        "free" if setup.text == wire.TEXT_FREE else "fixed",
        tuple(setup.feature_names),
        tuple(setup.key_names),
        tuple(setup.channels),
    )


def unpack_table(chunks: Iterable[wire.Attempts], setup: Setup, features_only: bool = False) -> Table:
    """Keep no chunk, so that a large background is in memory once."""
    count, features, keystrokes = 0, bytearray(), Received(setup.key_names)
    for chunk in chunks:
        count += chunk.count
        features += chunk.features
        if not features_only:
            keystrokes.add(chunk.keystrokes)
    rows = np.frombuffer(features, "<f8").reshape(count, len(setup.feature_names))
    return Table(rows, setup.feature_names, None if features_only else lambda: keystrokes.columns)


class Received:
    """The arrays of several chunks of keystrokes, end to end."""

    def __init__(self, key_names: Sequence[str]) -> None:
        self.key_names = key_names
        self.lengths, self.keys, self.press, self.release = bytearray(), bytearray(), bytearray(), bytearray()
        self.channels: dict[str, bytearray] = {}

    def add(self, part: wire.Keystrokes) -> None:
        before = len(self.press)
        self.lengths += part.lengths
        self.keys += part.keys
        self.press += part.press
        self.release += part.release
        for name in part.channels.keys() - self.channels.keys():
            self.channels[name] = bytearray(missing_values(before))
        for name, values in self.channels.items():
            values.extend(part.channels.get(name) or missing_values(len(self.press) - before))

    @cached_property
    def columns(self) -> Columns:
        return Columns(
            np.append(0, np.frombuffer(self.lengths, "<u4").cumsum(dtype=np.int64)),
            np.frombuffer(self.keys, "<u2"),
            self.key_names,
            to_milliseconds(self.press),
            to_milliseconds(self.release),
            {name: np.frombuffer(values, "<f8") for name, values in sorted(self.channels.items())},
        )


def to_milliseconds(packed: bytearray) -> Floats:
    """Convert microseconds in place."""
    microseconds, milliseconds = np.frombuffer(packed, "<i8"), np.frombuffer(packed, np.float64)
    for start in range(0, len(microseconds), BLOCK):
        milliseconds[start : start + BLOCK] = microseconds[start : start + BLOCK] / 1000
    return milliseconds


def missing_values(size: int) -> bytes:
    return np.full(size // 8, np.nan, "<f8").tobytes()
