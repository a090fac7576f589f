"""Seeds the generators, and notices whether a method uses any. One that does not needs only one seed."""

from __future__ import annotations

import os
import random
import sys
from typing import Any

import numpy as np


def seed_libraries(seed: int) -> int:
    """Seed the generators that libraries fall back on, and return the 32 bits that all of them accept."""
    seed = (seed ^ seed >> 32) & 0xFFFFFFFF
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)
    return seed


def library_states() -> list[Any]:
    numpy_state: Any = np.random.get_state()
    states = [random.getstate(), numpy_state[1].tobytes(), numpy_state[2:]]
    if torch := sys.modules.get("torch"):
        # Reading a GPU's generator would wait for the GPU, so any use of one counts.
        states += [torch.get_rng_state().numpy().tobytes(), torch.cuda.is_initialized() and object()]
    return states


class Generators:
    def __init__(self) -> None:
        self.used = False
        self.seeded: list[Any] | None = None

    def note_use(self) -> None:
        self.used = True

    def unused(self) -> bool:
        if not self.used and self.seeded is not None:
            self.used = library_states() != self.seeded
        return not self.used

    def seed(self, seed: int) -> int:
        watching, seed = self.unused(), seed_libraries(seed)
        if watching:
            self.seeded = library_states()
        return seed


generators = Generators()
if hasattr(os, "register_at_fork"):  # what a child draws cannot be seen
    os.register_at_fork(before=generators.note_use)
