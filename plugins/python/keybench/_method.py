"""The class that a method's author fills in."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike

from ._attempts import Attempts, Background
from ._plugin import Plugin
from ._random import generators


class Decline(Exception):
    """Raised by configure, with the reason why the method does not apply to this dataset."""


class CannotEnroll(Exception):
    """Raised by enroll. It counts as a failed enrollment, not as a failure of the plugin."""


@dataclass(frozen=True)
class Needs:
    """What a method asks of the data. Where a need is not met, the method is not applicable."""

    background: Literal["required", "optional"] = "required"
    """For a method with train. If optional, train is skipped under a protocol that has no background."""
    background_limit: int = 0
    """Thins a larger background evenly to this many attempts. 0 is no limit."""
    text: Literal["any", "fixed", "free"] = "any"
    channels: Sequence[str] = ()
    """Channels that every keystroke must have, such as "pressure"."""
    features_only: bool = False
    """Leaves the keystrokes out of attempts, which saves sending them."""
    background_typists: int = 0
    """Thins the background evenly to this many whole typists, before background_limit applies. 0 is no limit."""

    def __post_init__(self) -> None:
        for name, choices in ("background", ("required", "optional")), ("text", ("any", "fixed", "free")):
            if getattr(self, name) not in choices:
                raise ValueError(f"Needs: {name} must be one of {choices}, not {getattr(self, name)!r}")


@dataclass(frozen=True)
class Setup:
    """What a method knows of the dataset before it sees any typing."""

    text: Literal["fixed", "free"]
    feature_names: tuple[str, ...]
    key_names: tuple[str, ...] = ()
    channels: tuple[str, ...] = ()
    """Those that every keystroke has."""


class Method(Plugin, ABC):
    """A way to tell a subject's typing from other people's. Only enroll and score must be written."""

    needs: Needs = Needs()
    max_processes: int = 0
    """Caps how many processes of this method run at once, as one GPU may require. 0 is no limit."""
    pretrained_on: Sequence[str | Path] = ()
    """The typing seen before the run: files from "keybench data digests", which become assets, or fingerprints."""
    tuned_on: Sequence[str | Path] = ()
    """The same for the typing on which the method's design and defaults were chosen."""
    enrolls_on_one: bool | None = None
    """One attempt is enough for a template, which some protocols then try. By default, only with Embedding's enroll."""
    control: bool = False
    """The method measures something other than typing, and is never ranked."""
    _unsealed = False

    @property
    def seed(self) -> int:
        """A 32-bit seed for the current step: of the run, then of the background, then of each enrollment."""
        generators.note_use()
        return cast(int, vars(self).get("seed", 0))

    @seed.setter
    def seed(self, seed: int) -> None:
        vars(self)["seed"] = seed

    @property
    def rng(self) -> np.random.Generator:
        """A generator for train and enroll, seeded anew before each. In score, use attempts.rngs."""
        generators.note_use()
        if "rng" not in vars(self):
            self.rng = np.random.default_rng(self.seed)
        return cast(np.random.Generator, vars(self)["rng"])

    @rng.setter
    def rng(self, rng: np.random.Generator) -> None:
        vars(self)["rng"] = rng

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        generators.note_use()  # what a copy in another process draws cannot be seen
        return super().__reduce_ex__(protocol)

    def configure(self, setup: Setup) -> None:
        """Run first in each process. It may raise Decline, or InputError for parameters that do not go together."""

    def train(self, background: Background) -> None:
        """Learn from other people's typing, once, before any enrollment."""

    def save(self, folder: Path) -> None:
        """Write what train learned, so that it runs once for each background."""
        raise NotImplementedError

    def load(self, folder: Path) -> None:
        """Read what save wrote. Other processes call this in place of train."""
        raise NotImplementedError

    @abstractmethod
    def enroll(self, attempts: Attempts) -> Any:
        """Return a subject's template, which is any object, or raise CannotEnroll.

        It must depend on these attempts and the background alone. There are at least two, unless enrolls_on_one is set.
        """

    @abstractmethod
    def score(self, template: Any, attempts: Attempts) -> ArrayLike:
        """Return a score for each attempt. Higher means more like the subject, and NaN refuses the attempt.

        A score must not depend on the other attempts or on earlier calls.
        """

    def importances(self, template: Any) -> ArrayLike | None:
        """Return the weight of each feature in a template, for the scorecard."""
        return None


def implements(method: type[Method], step: str) -> bool:
    return getattr(method, step) is not getattr(Method, step)
