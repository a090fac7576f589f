"""Seeds the generators, and notices whether a method uses any. One that does not needs only one seed."""

from __future__ import annotations

import os
import random
import sys
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import numpy as np


class TorchSeeder:
    """An import hook, for PyTorch that is imported after the seeding: at the top of a script, or inside a step."""

    seed = 0

    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name == "torch" else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_seed(torch: ModuleType) -> None:
                execute(torch)
                torch.manual_seed(self.seed)

            vars(spec.loader)["exec_module"] = execute_and_seed
        return spec


torch_seeder = TorchSeeder()


@cache
def may_have_gpu() -> bool:
    torch = sys.modules["torch"]
    return bool(sys.platform == "darwin" or torch.cuda.device_count() or getattr(torch.version, "xpu", None))


def seed_libraries(seed: int) -> int:
    """Seed the generators that libraries fall back on, and return the 32 bits that all of them accept."""
    seed = (seed ^ seed >> 32) & 0xFFFFFFFF
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        # Seeding a device that is not in use takes a millisecond, which each enrollment would pay.
        (torch if may_have_gpu() else torch.default_generator).manual_seed(seed)
    elif torch_seeder not in sys.meta_path:
        sys.meta_path.insert(0, torch_seeder)
    torch_seeder.seed = seed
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
