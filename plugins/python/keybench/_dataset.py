"""A dataset in a notebook, as keybench reads, cuts and splits it."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _binary
from ._attempts import Background
from ._keystrokes import Rows
from ._method import Setup

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Split:
    """What the templates of one background are made from and tried on. Each typist indexes Dataset.subjects."""

    keyboard: str
    probe_keyboard: str
    variant: str
    fold: str
    """Empty where both folds have one background."""
    _all: Background = field(repr=False)
    _rows: dict[str, Rows] = field(repr=False)

    @property
    def background(self) -> Background:
        """What train gets, before any background_limit."""
        return self._all[self._rows["background"]]

    @property
    def enrollment(self) -> Background:
        return self._all[self._rows["enrollment"]]

    @property
    def probes(self) -> Background:
        """Every attempt that is tried against any of these templates, as it was typed."""
        return self._all[self._rows["probes"]]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The usable attempts of a dataset, and a protocol's splits of them."""

    attempts: Background
    subjects: tuple[str, ...]
    setup: Setup
    """What a method's configure gets."""
    splits: tuple[Split, ...]
    """Those of the variant that methods are ranked on come first."""
    _labels: dict[str, list[str]]
    _options: dict[str, Any]
    _folder: str

    def __repr__(self) -> str:
        counts = f"{len(self.attempts):,} attempts of {self.setup.text} text by {len(self.subjects):,} subjects"
        return f"<keybench.Dataset: {counts}, {len(self.splits)} splits>"

    def split(self, **wanted: Any) -> Split:
        """Return the first split with this keyboard, probe_keyboard, variant or fold."""
        for split in self.splits:
            if all(getattr(split, name) == str(value) for name, value in wanted.items()):
                return split
        raise LookupError(f"no split has {wanted}: there are {self.splits}")

    def to_frame(self, variant: str | int | None = None) -> pd.DataFrame:
        """Return a row for each attempt: subject, keyboard, session, fold, role and features.

        The role is enrollment, probe, background for one that is only trained on, or empty.
        """
        import pandas as pd

        variant = (self.split() if variant is None else self.split(variant=variant)).variant
        role = np.full(len(self.attempts), "", object)
        for name, part in ("background", "background"), ("probe", "probes"), ("enrollment", "enrollment"):
            for split in self.splits:
                if split.variant == variant:
                    role[split._rows[part]] = name
        labels = {"subject": np.array(self.subjects, object)[self.attempts.typist], **self._labels, "role": role}
        return pd.DataFrame(labels).join(pd.DataFrame(self.attempts.features, columns=self.attempts.feature_names))


def load(path: str | os.PathLike[str] | None = None, protocol: str | None = None, **options: Any) -> Dataset:
    """Read a dataset, and split it as the protocol does, which by default is same-keyboard.

    The options are flags of `keybench data inspect`, as in source="abm,subjects=20" or cut=70, and train_data,
    whose attempts and subjects follow the tested ones.
    """
    from . import keybench_pb2 as wire  # only here, so that an author's tests need no protobuf
    from ._packed import unpack_setup, unpack_table

    options, folder = {"data": path, "protocol": protocol, **options}, os.getcwd()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "arrays")
        _binary.run(["sdk", "arrays", *_binary.flags(options | {"out": file})], folder)
        parts = read_parts(file)
        index, setup = json.loads(next(parts)), unpack_setup(wire.Setup.FromString(next(parts)))
        attempts = Background._of(unpack_table([wire.Attempts.FromString(part) for part in parts], setup))
    attempts.typist, attempts.session = (np.array(index[name], np.int64) for name in ("typists", "sessions"))
    splits = (
        Split(**split["case"], _all=attempts, _rows={part: np.array(r, np.intp) for part, r in split["rows"].items()})
        for split in index["splits"]
    )
    labels = {name: index[name] for name in ("keyboard", "session", "fold")}
    return Dataset(attempts, tuple(index["subjects"]), setup, tuple(splits), labels, options, folder)


def read_parts(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while size := file.read(8):
            yield file.read(int.from_bytes(size, "little"))
