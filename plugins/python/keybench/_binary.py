"""Runs the keybench binary."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

# The exit code of a run whose scorecard says that a method failed its audit.
FAILED_AUDIT = 1


class CommandError(RuntimeError):
    """keybench refused its input, or a method failed. The message is what keybench said."""


def find() -> str:
    """Prefer the binary that wrote this copy of the package, since the two then fit."""
    note = Path(__file__).with_name("binary.txt")
    if found := (note.exists() and shutil.which(os.fsdecode(note.read_bytes()))) or shutil.which("keybench"):
        return found
    raise CommandError("there is no keybench on PATH: import this package from the folder that `keybench sdk` prints")


def flags(options: Mapping[str, Any]) -> list[str]:
    """Spell train_timeout="1h" as --train-timeout=1h, and repeat the flag for a list."""
    return [
        f"--{name.replace('_', '-')}={spell(value)}"
        for name, values in options.items()
        for value in (values if isinstance(values, (list, tuple)) else [values])
        if value is not None
    ]


def spell(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def run(arguments: Sequence[str], folder: str) -> str:
    """Return the standard output. Standard error goes through sys.stderr, which is all that a notebook shows."""
    environment = {"KEYBENCH_PYTHON": sys.executable, **os.environ}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        process = subprocess.Popen(
            [find(), *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        said: list[str] = []
        try:
            for line in process.stderr or ():
                said = [*said[-40:], line]
                sys.stderr.write(line)
        except BaseException:
            process.terminate()
            raise
        finally:
            process.communicate()
        if process.returncode not in (0, FAILED_AUDIT):
            raise CommandError("".join(said).strip() or f"keybench ended with the code {process.returncode}")
        output.seek(0)
        return output.read()
