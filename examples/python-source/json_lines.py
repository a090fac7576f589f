"""A source for a logger that writes one recording a line, with times in milliseconds:

{"user": "ann", "day": 1, "keys": [["h", 0, 95.5], ["i", 180, 260]]}
"""

import json
from collections.abc import Iterator
from pathlib import Path

import keybench


class JsonLines(keybench.Source):
    """Reads one JSON recording a line."""

    def read(self, path: Path) -> Iterator[keybench.Recording]:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                if not line.strip():
                    continue
                try:
                    entry = json.loads(line)
                    user, day = str(entry["user"]), str(entry["day"])
                    rows = [(str(key), float(press), float(release)) for key, press, release in entry["keys"]]
                except (ValueError, KeyError, TypeError):
                    # The exception's own text might quote what was typed.
                    raise keybench.InputError(
                        f"{path}:{number}: expected JSON with user, day and keys as [key, press, release]"
                    ) from None
                if not rows:
                    self.drop("recordings without keystrokes")
                    continue
                keys, presses, releases = zip(*rows)
                yield keybench.Recording(user, keys, presses, releases, session=day, sample=str(number))


keybench.serve(JsonLines)
