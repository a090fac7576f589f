"""Answers the Source contract."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from . import keybench_pb2 as wire
from ._keystrokes import Floats
from ._plugin import InputError, instantiate
from ._source import Recording, Source

CONTRACT = 1
# Few enough that a message's keys fit 16-bit indexes.
BATCH_KEYSTROKES = 1 << 15
# In milliseconds: the most that 64 bits of microseconds hold, with room to subtract.
MAX_TIME = 4e15


def read(plugin: type[Source], request: wire.ReadRequest) -> Iterator[wire.ReadReply]:
    source = instantiate(plugin, request.parameters)
    if not request.path and not source.synthetic:
        raise InputError("this source reads a file or folder: name it with --data")
    try:
        for batch in batches(source.read(Path(request.path))):
            yield wire.ReadReply(recordings=pack(batch))
    except OSError as error:
        if request.path and str(error.filename).startswith(request.path):
            raise InputError(f"{error.filename}: {error.strerror}") from error
        raise
    notes = [
        wire.Note(what=what, count=n, dropped=dropped) for (what, dropped), n in sorted(source._notes.items()) if n
    ]
    yield wire.ReadReply(
        summary=wire.Summary(
            synthetic=source.synthetic,
            sessions_by_time=source.sessions_by_time,
            samples_by_time=source.samples_by_time,
            notes=notes,
            remarks=[source.remarks] if isinstance(source.remarks, str) else source.remarks,
        )
    )


def label(value: object) -> str:
    """Spell a label. An empty cell, which may come as None or NaN, is none."""
    return "" if value is None or (isinstance(value, float) and np.isnan(value)) else str(value)


class Piece:
    """A checked copy of part of a recording, so that the source may reuse its lists."""

    def __init__(self, recording: Recording, start: int) -> None:
        part = slice(start, start + BATCH_KEYSTROKES)

        def column(name: str, values: ArrayLike) -> Floats:
            array = np.asarray(values, np.float64)
            if array.shape != (len(recording.keys),):
                raise ValueError(f"a recording's {name} has the shape {array.shape} for {len(recording.keys)} keys")
            return array[part].copy()

        self.labels = [label(x) for x in (recording.subject, recording.keyboard, recording.session, recording.sample)]
        if not self.labels[0]:
            raise InputError("a recording has no subject")
        self.keys = list(map(str, recording.keys[part]))
        self.press, self.release = column("press", recording.press), column("release", recording.release)
        self.channels = {name: column(name, values) for name, values in recording.channels.items()}


def batches(recordings: Iterable[Recording]) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    size = 0
    for recording in recordings if isinstance(recordings, Iterable) else [None]:
        if not isinstance(recording, Recording):
            raise TypeError("read must yield a keybench.Recording for each recording")
        for start in range(0, len(recording.keys), BATCH_KEYSTROKES):
            piece = Piece(recording, start)
            if size + len(piece.keys) > BATCH_KEYSTROKES:
                yield batch
                batch, size = [], 0
            batch.append(piece)
            size += len(piece.keys)
    if batch:
        yield batch


def pack(batch: list[Piece]) -> wire.Recordings:
    index: dict[str, int] = {}
    keys = [index.setdefault(key, len(index)) for piece in batch for key in piece.keys]
    channels = {
        name: np.concatenate([p.channels.get(name, np.full(len(p.keys), np.nan)) for p in batch]).astype("<f8")
        for name in {name for piece in batch for name in piece.channels}
    }
    subjects, keyboards, sessions, samples = zip(*(piece.labels for piece in batch))
    return wire.Recordings(
        subjects=subjects,
        keyboards=keyboards,
        sessions=sessions,
        samples=samples,
        key_names=list(index),
        keystrokes=wire.Keystrokes(
            lengths=np.array([len(piece.keys) for piece in batch], "<u4").tobytes(),
            keys=np.array(keys, "<u2").tobytes(),
            press=microseconds([piece.press for piece in batch]),
            release=microseconds([piece.release for piece in batch]),
            channels={name: values.tobytes() for name, values in channels.items()},
        ),
    )


def microseconds(columns: list[Floats]) -> bytes:
    times = np.concatenate(columns)
    if not (np.abs(times) < MAX_TIME).all():
        raise InputError("a press or release time is missing, infinite or too large to be milliseconds")
    return bytes(np.rint(times * 1000).astype("<i8").tobytes())
