"""Runs a notebook's class as a plugin."""

from __future__ import annotations

import json
import linecache
import os
import pickle
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _binary
from ._dataset import Dataset
from ._method import Method
from ._plugin import strings
from ._serve import serve

if TYPE_CHECKING:
    import pandas as pd

COPY = "method.pickle"
SCRIPT = f"from keybench._evaluate import serve_copy\n\nserve_copy(__file__, assets=[{COPY!r}])\n"


class Scorecard(dict[str, Any]):
    """The content of scorecard.json. It prints as `keybench run` prints it."""

    text = ""

    def __repr__(self) -> str:
        return self.text

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each result. Rates are fractions."""
        import pandas as pd

        return pd.json_normalize(self["results"])


def evaluate(
    method: type[Method],
    data: Dataset | str | os.PathLike[str],
    *,
    parameters: Mapping[str, Any] | None = None,
    rivals: Sequence[str] = (),
    **options: Any,
) -> Scorecard:
    """Run and audit a method, beside any rivals such as "likelihood-ratio", and return the scorecard.

    The class is copied to new processes with the globals that it uses, so its result is marked as not sealed.
    The options are flags of `keybench run`, as in protocol="typenet", seed=2 or out="runs/first", and add to load's.
    """
    from ._by_value import dumps

    if not (isinstance(method, type) and issubclass(method, Method)):
        raise TypeError('evaluate takes a method\'s class, as in keybench.evaluate(Mine, data, parameters={"k": 3})')
    given, folder = (data._options, data._folder) if isinstance(data, Dataset) else ({"data": data}, os.getcwd())
    pickled, files = dumps(method)
    # With no time of change, linecache keeps the lines, and so a traceback shows those of cells.
    lines = {file: (0, None, linecache.getlines(file), file) for file in files}
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch, "method", "method.py")
        script.parent.mkdir()
        script.write_text(SCRIPT)
        script.with_name(COPY).write_bytes(pickle.dumps((os.getcwd(), sys.path, lines, pickled)))
        values = {**(parameters or {}), "python": sys.executable}
        spec = ",".join([str(script), *(f"{name}={_binary.spell(value)}" for name, value in values.items())])
        out = Path(options.get("out") or Path(scratch, "run")).absolute()
        methods = [spec, *([rivals] if isinstance(rivals, str) else rivals)]
        fixed = {"method": methods, "out": out, "no_sandbox": True, "format": "table"}
        text = _binary.run(["run", *_binary.flags(given | options | fixed)], folder)
        card = Scorecard(json.loads((out / "scorecard.json").read_bytes()))
    card.text = text.rstrip()
    return card


def serve_copy(script: str, assets: Sequence[str]) -> None:
    """Serve the class that evaluate copied, with the notebook's working folder and modules."""
    folder, path, lines, pickled = pickle.loads(Path(script).with_name(COPY).read_bytes())
    os.chdir(folder)
    sys.path[:] = path
    linecache.cache.update(lines)
    method = pickle.loads(pickled)
    method.name, method.assets, method._unsealed = method.name or method.__name__, assets, True
    method.pretrained_on, method.tuned_on = claims(method, "pretrained_on"), claims(method, "tuned_on")
    serve(method)


def claims(method: type[Method], name: str) -> list[str]:
    """Find digests from the module that names them, or for a cell from the working folder."""
    module = next(cls.__module__ for cls in method.__mro__ if name in vars(cls))
    file = None if module == "__main__" else getattr(sys.modules.get(module), "__file__", None)
    folder = Path(file).absolute().parent if file else Path.cwd()
    return [str(folder / claim) if claim.endswith(".digests") else claim for claim in strings(getattr(method, name))]
