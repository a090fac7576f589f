"""What the benchmark scripts share: timing a process, and printing a Markdown table."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from typing import Any


@dataclass
class Timing:
    seconds: float
    megabytes: float  # of the largest process
    output: dict[str, Any]

    @property
    def eer(self) -> float:
        return float(self.output.get("results", [self.output])[0]["eer"])


def run_timed(command: list[str]) -> tuple[float, float, bytes]:
    """Returns a process's seconds, the megabytes of it or of its largest child, and its output."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        text = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {command}")
    return seconds, usage.ru_maxrss / 1024, text


def timed(command: list[str]) -> Timing:
    """Times a process that prints JSON, unless that holds the seconds of a part."""
    seconds, megabytes, text = run_timed(command)
    output = json.loads(text)
    return Timing(output.get("seconds", seconds), megabytes, output)


def timed_keybench(command: list[str]) -> Timing:
    """Times a command that writes a run folder, which is then thrown away."""
    with tempfile.TemporaryDirectory() as out:
        return timed([*command, "--format", "json", "--out", out])


def installed(keybench: str, kind: str) -> list[str]:
    """Names the methods, sources or protocols that a keybench has."""
    plugins = json.loads(subprocess.check_output([keybench, "plugins", "--format", "json"]))
    return [plugin["name"] for plugin in plugins if plugin["kind"] == kind]


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row("---", *["--:"] * (len(titles) - 1))
