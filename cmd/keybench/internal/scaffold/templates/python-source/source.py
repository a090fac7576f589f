"""A keybench source. `keybench check` tests it, and `keybench run --source` reads data with it.

It reads the layout of sample.csv: a row an entry, with a list of times in a cell. Change it to read yours.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

import keybench
import numpy as np


class Mine(keybench.Source):
    """A row an entry, with each key's hold and the flight before it in milliseconds."""

    name = "PLUGIN_NAME"
    version = "0.1"

    def read(self, path: Path) -> Iterator[keybench.Recording]:
        with path.open(newline="", encoding="utf-8-sig") as file:
            rows = csv.DictReader(file, restval="")
            for row in rows:
                try:
                    subject, session, keys = row["user"], row["day"], list(row["text"])
                    holds, flights = (
                        np.array(row[name].split(), float).reshape(len(keys)) for name in ("holds", "flights")
                    )
                except (KeyError, ValueError):
                    # Name the file, line and cause. The exception's own text might quote what was typed.
                    raise keybench.InputError(
                        f"{path}:{rows.line_num}: expected user, day, text, and a hold and a flight for each key"
                    ) from None
                # keybench takes times on a clock, so add up those that count from one key to the next.
                release = np.cumsum(flights + holds)
                yield keybench.Recording(
                    subject, keys, release - holds, release, session=session, sample=str(rows.line_num)
                )


keybench.serve(Mine)
