"""Answers the Method contract. Calls come one at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import keybench_pb2 as wire
from ._attempts import Attempts, Background, Floats, Keystrokes, Table
from ._method import CannotEnroll, Decline, Method, Needs, Setup, implements
from ._plugin import ReturnError, declared_parameters, instantiate, strings
from ._random import generators

CONTRACT = 1
# This file beside a saved model tells the process that loads it that training drew random numbers.
RANDOM_MARK = ".random"


def traits(method: type[Method]) -> wire.MethodTraits:
    if implements(method, "save") != implements(method, "load"):
        raise TypeError(f"{method.__name__} must have both save and load, or neither")
    if not isinstance(needs := method.needs, Needs):
        raise TypeError('needs must be a keybench.Needs, as in needs = keybench.Needs(text="fixed")')
    return wire.MethodTraits(
        contract=CONTRACT,
        background="BACKGROUND_" + (needs.background.upper() if implements(method, "train") else "UNUSED"),
        background_limit=needs.background_limit,
        background_typists=needs.background_typists,
        text="TEXT_" + needs.text.upper(),
        channels=strings(needs.channels),
        features_only=needs.features_only,
        max_processes=method.max_processes,
        pretrained_on=strings(method.pretrained_on),
        enrolls_on_one=method.enrolls_on_one,
        control=method.control,
    )


def joined(chunks: Iterable[bytes], dtype: str) -> NDArray[Any]:
    return np.frombuffer(b"".join(chunks), dtype)


class PackedKeystrokes:
    """Unpacks at first use, so that a method that only reads features pays nothing."""

    def __init__(self, chunks: Sequence[wire.Attempts], key_names: Sequence[str]) -> None:
        self.chunks, self.key_names = chunks, key_names

    @cached_property
    def columns(self) -> tuple[Any, ...]:
        parts = [chunk.keystrokes for chunk in self.chunks]
        lengths = [np.frombuffer(part.lengths, "<u4") for part in parts]
        absent = [np.full(n.sum(), np.nan, "<f8").tobytes() for n in lengths]
        starts = np.concatenate([[0], *lengths]).cumsum()

        def channel(name: str) -> tuple[Floats, list[bool]]:
            """Give its values, and whether each attempt has any."""
            values = joined((part.channels.get(name, nans) for part, nans in zip(parts, absent)), "<f8")
            return values, np.logical_or.reduceat(~np.isnan(values), starts[:-1]).tolist()

        return (
            starts.tolist(),
            np.array(self.key_names, object)[joined((part.keys for part in parts), "<u2")],
            joined((part.press for part in parts), "<i8") / 1000,
            joined((part.release for part in parts), "<i8") / 1000,
            {name: channel(name) for name in sorted({name for part in parts for name in part.channels})},
        )

    def __call__(self, row: int) -> Keystrokes:
        starts, keys, press, release, channels = self.columns
        part = slice(starts[row], starts[row + 1])
        # Leaving out empty channels keeps an attempt the same whichever others came with it.
        present = {name: values[part] for name, (values, has) in channels.items() if has[row]}
        return Keystrokes(keys[part].tolist(), press[part], release[part], present)


class MethodServer:
    def __init__(self, plugin: type[Method]) -> None:
        self.plugin = plugin
        self.seed_is_parameter = "seed" in declared_parameters(plugin)
        # What happened on import is the same under every seed. An attribute of the method's own hides any use.
        generators.used = plugin.rng is not Method.rng or not (plugin.seed is Method.seed or self.seed_is_parameter)

    def configure(self, request: wire.Setup) -> wire.Configured:
        self.setup = Setup(
            "free" if request.text == wire.TEXT_FREE else "fixed",
            tuple(request.feature_names),
            tuple(request.key_names),
            tuple(request.channels),
        )
        try:
            self.method = instantiate(self.plugin, request.parameters, seed=generators.seed(request.seed))
            self.method.configure(self.setup)
        except Decline as reason:
            return wire.Configured(declined=str(reason) or "the method declines this dataset")
        return wire.Configured(saves=implements(self.plugin, "save") and implements(self.plugin, "train"))

    def train(self, requests: Iterable[wire.TrainRequest]) -> wire.Empty:
        chunks = list(requests)
        background = Background._of(self.table([chunk.attempts for chunk in chunks]))
        background.typist = joined((chunk.typists for chunk in chunks), "<i4").astype(np.int64)
        background.session = joined((chunk.sessions for chunk in chunks), "<i4").astype(np.int64)
        self.reseed(chunks[0].seed if chunks else 0)
        self.method.train(background)
        return wire.Empty()

    def save(self, folder: wire.Folder) -> wire.Empty:
        self.method.save(Path(folder.path))
        if not generators.unused():
            Path(folder.path, RANDOM_MARK).touch()
        return wire.Empty()

    def load(self, folder: wire.Folder) -> wire.Empty:
        if (mark := Path(folder.path, RANDOM_MARK)).exists():
            generators.note_use()
            mark.unlink()
        self.method.load(Path(folder.path))
        return wire.Empty()

    def stock(self, chunks: Iterable[wire.Attempts]) -> wire.Empty:
        self.stocked = self.table(list(chunks))
        return wire.Empty()

    def enroll(self, request: wire.EnrollRequest) -> wire.Enrolled:
        self.template_seed = request.seed
        self.reseed(request.seed)
        try:
            self.template = self.method.enroll(Attempts._of(self.table([request.attempts]), seed=request.seed))
        except CannotEnroll:
            return wire.Enrolled(refused=True)
        weights = self.method.importances(self.template)
        if weights is None:
            return wire.Enrolled()
        return wire.Enrolled(importances=one_each("importances", weights, len(self.setup.feature_names), "features"))

    def score(self, request: wire.ScoreRequest) -> wire.Scores:
        if request.HasField("stocked"):
            probes = Attempts._of(self.stocked, np.frombuffer(request.stocked, "<u4"), self.template_seed)
        else:
            probes = Attempts._of(self.table([request.attempts]), seed=self.template_seed)
        if not probes:  # scikit-learn, for one, rejects an empty batch
            return wire.Scores(deterministic=generators.unused())
        scores = one_each("score", self.method.score(self.template, probes), len(probes), "attempts")
        return wire.Scores(scores=scores, deterministic=generators.unused())

    def reseed(self, seed: int) -> None:
        seed = generators.seed(seed)
        vars(self.method)["rng"] = np.random.default_rng(seed)
        if not self.seed_is_parameter:
            self.method.seed = seed

    def table(self, chunks: Sequence[wire.Attempts]) -> Table:
        names = self.setup.feature_names
        features = joined((chunk.features for chunk in chunks), "<f8")
        keystrokes = None if self.plugin.needs.features_only else PackedKeystrokes(chunks, self.setup.key_names)
        return Table(features.reshape(sum(chunk.count for chunk in chunks), len(names)), names, keystrokes)


def one_each(step: str, returned: ArrayLike | None, count: int, things: str) -> bytes:
    if returned is None:
        raise ReturnError(f"{step} returned None, not a number for each of {count} {things}")
    values = np.asarray(list(returned) if isinstance(returned, Iterator) else returned, "<f8")
    if values.size != count or values.squeeze().ndim > 1:
        raise ReturnError(f"{step} returned {values.size} numbers, in the shape {values.shape}, for {count} {things}")
    return values.tobytes()
