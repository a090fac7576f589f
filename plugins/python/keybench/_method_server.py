"""Answers the Method contract. Calls come one at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from . import keybench_pb2 as wire
from ._attempts import Attempts, Background, Table
from ._embedding import Embedder, Embedding
from ._method import CannotEnroll, Decline, Method, Needs, implements
from ._packed import unpack_setup, unpack_table
from ._plugin import declared_parameters, instantiate, strings
from ._random import generators
from ._results import one_each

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
        tuned_on=strings(method.tuned_on),
        enrolls_on_one=enrolls_on_one(method),
        embeds=issubclass(method, Embedding),
        unsealed=method._unsealed,
        control=method.control,
    )


def enrolls_on_one(method: type[Method]) -> bool:
    return method.enroll is Embedding.enroll if method.enrolls_on_one is None else method.enrolls_on_one


class MethodServer:
    def __init__(self, plugin: type[Method]) -> None:
        self.plugin = plugin
        self.seed_is_parameter = "seed" in declared_parameters(plugin)
        # What happened on import is the same under every seed. An attribute of the method's own hides any use.
        generators.used = plugin.rng is not Method.rng or not (plugin.seed is Method.seed or self.seed_is_parameter)

    def configure(self, request: wire.Setup) -> wire.Configured:
        self.setup = unpack_setup(request)
        try:
            self.method = instantiate(self.plugin, request.parameters, seed=generators.seed(request.seed))
            self.method.configure(self.setup)
        except Decline as reason:
            return wire.Configured(declined=str(reason) or "the method declines this dataset")
        self.embedder = Embedder(self.method, request.seed) if isinstance(self.method, Embedding) else None
        return wire.Configured(saves=implements(self.plugin, "save") and implements(self.plugin, "train"))

    def train(self, requests: Iterable[wire.TrainRequest]) -> wire.Empty:
        typists, sessions, seed = bytearray(), bytearray(), 0

        def chunks() -> Iterator[wire.Attempts]:
            nonlocal seed
            for request in requests:
                typists.extend(request.typists)
                sessions.extend(request.sessions)
                seed = request.seed
                yield request.attempts

        background = Background._of(self.table(chunks()))
        background.typist = np.frombuffer(typists, "<i4").astype(np.int64)
        background.session = np.frombuffer(sessions, "<i4").astype(np.int64)
        self.reseed(seed)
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
        self.stocked = self.table(chunks)
        if self.embedder:  # all at once, so that batches are full and keybench learns what another process would cost
            self.embedded = self.embedder.embed(self.stocked)
        return wire.Empty()

    def enroll(self, request: wire.EnrollRequest) -> wire.Enrolled:
        self.template_seed = request.seed
        enrollment = self.received(request.attempts)
        self.reseed(request.seed)
        try:
            self.template = self.method.enroll(enrollment)
        except CannotEnroll:
            return wire.Enrolled(refused=True)
        reply = wire.Enrolled()
        if (weights := self.method.importances(self.template)) is not None:
            reply.importances = one_each("importances", weights, len(self.setup.feature_names), "features")
        # An author's step gets a call of its own, so that a fault is known to be that step's.
        if request.HasField("next") and (self.plugin.enroll, self.plugin.score) == (Embedding.enroll, Embedding.score):
            reply.next.CopyFrom(self.score(request.next))
        return reply

    def score(self, request: wire.ScoreRequest) -> wire.Scores:
        positions = np.frombuffer(request.stocked, "<u4")
        if not request.HasField("stocked"):
            probes = self.received(request.attempts)
        elif self.embedder:
            probes = self.embedded.take(positions, axis=0)
        else:
            probes = Attempts._of(self.stocked, positions, self.template_seed)
        if not len(probes):  # scikit-learn, for one, rejects an empty batch
            return wire.Scores(deterministic=generators.unused())
        scores = one_each("score", self.method.score(self.template, probes), len(probes), "attempts")
        return wire.Scores(scores=scores, deterministic=generators.unused())

    def reseed(self, seed: int) -> None:
        seed = generators.seed(seed)
        vars(self.method)["rng"] = np.random.default_rng(seed)
        if not self.seed_is_parameter:
            self.method.seed = seed

    def table(self, chunks: Iterable[wire.Attempts]) -> Table:
        return unpack_table(chunks, self.setup, self.plugin.needs.features_only)

    def received(self, attempts: wire.Attempts) -> Any:
        """Give attempts the form in which enroll and score get them."""
        table = self.table([attempts])
        return self.embedder.embed(table) if self.embedder else Attempts._of(table, seed=self.template_seed)
