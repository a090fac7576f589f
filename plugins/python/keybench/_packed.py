"""Unpacks the arrays that keybench sends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import keybench_pb2 as wire
from ._attempts import Table
from ._keystrokes import Columns
from ._method import Setup


def joined(chunks: Iterable[bytes], dtype: str) -> NDArray[Any]:
    return np.frombuffer(b"".join(chunks), dtype)


def unpack_setup(setup: wire.Setup) -> Setup:
    return Setup(
        "free" if setup.text == wire.TEXT_FREE else "fixed",
        tuple(setup.feature_names),
        tuple(setup.key_names),
        tuple(setup.channels),
    )


def unpack_table(chunks: Sequence[wire.Attempts], setup: Setup, features_only: bool = False) -> Table:
    names, features = setup.feature_names, joined((chunk.features for chunk in chunks), "<f8")
    unpack = None if features_only else partial(unpack_columns, chunks, setup.key_names)
    return Table(features.reshape(sum(chunk.count for chunk in chunks), len(names)), names, unpack)


def unpack_columns(chunks: Sequence[wire.Attempts], key_names: Sequence[str]) -> Columns:
    parts = [chunk.keystrokes for chunk in chunks]
    return Columns(
        np.append(0, joined((part.lengths for part in parts), "<u4").cumsum(dtype=np.int64)),
        joined((part.keys for part in parts), "<u2"),
        key_names,
        joined((part.press for part in parts), "<i8") / 1000,
        joined((part.release for part in parts), "<i8") / 1000,
        {
            name: joined((part.channels.get(name) or missing_values(part) for part in parts), "<f8")
            for name in sorted({name for part in parts for name in part.channels})
        },
    )


def missing_values(part: wire.Keystrokes) -> bytes:
    return np.full(len(part.press) // 8, np.nan, "<f8").tobytes()
