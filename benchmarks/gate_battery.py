"""Tries the default gate on harmless and harmful changes, and prints the table of docs/gate.md."""

import argparse
import itertools
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import print_header, print_row

NISLAB = "greyc-nislab/GREYC-NISLABKeystrokeBenchmarkDatasetSyed.xlsx"
DATASETS = {
    "cmu": ["cmu/DSL-StrongPasswordData.csv"],
    "aalto": ["aalto"],
    "meu": ["meu-mobile/MEU-Mobile.csv"],
    "monaco-keypad": ["monaco/keypad.csv"],
    "monaco-free-text": ["monaco/free_text.csv"],
    "nislab-1": [NISLAB, "--source=nislab,phrase=1"],
    "aalto-1200": ["aalto-1200/keystrokes.csv.gz"],
    "bb-mas": ["bb-mas/desktop.csv.gz"],
    "mobikey": ["mobikey"],
    "monaco-phone": ["monaco/mobile.csv"],
    "nislab-2": [NISLAB, "--source=nislab,phrase=2"],
    "nislab-4": [NISLAB, "--source=nislab,phrase=4"],
}
HARMS = ["saturate", "open-accounts", "lock-out", "coarse-clock"]


def error_rates(run: Path) -> list[Any]:
    results = json.loads((run / "scorecard.json").read_bytes())["results"]
    return [(r["eer"], r["far"], r["frr"], r["frr_at_far"]["0.01"]) for r in results if r["status"] == "ok"]


@dataclass
class Battery:
    keybench: str
    data: list[str]
    folder: Path

    def run(self, name: str, method: str, seed: int = 0) -> Path:
        """Makes a run, unless an earlier call left it."""
        out = self.folder / name
        if not (out / "scorecard.json").exists():
            command = [self.keybench, "run", *self.data, f"--method={method},as=mine", f"--seed={seed}", f"--out={out}"]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return out

    def gate(self, baseline: Path, new: Path) -> Any:
        done = subprocess.run([self.keybench, "gate", baseline, new, "--format=json"], capture_output=True, check=False)
        if done.returncode > 1:
            sys.exit(done.stderr.decode())
        return json.loads(done.stdout)

    def false_alarms(self, runs: list[Path]) -> str:
        passed = [self.gate(baseline, new)["passed"] for baseline, new in itertools.permutations(runs, 2)]
        return f"{passed.count(False)} of {len(passed)}"

    def caught(self, baselines: list[Path], harmed: Path) -> str:
        """A harm that picks nobody in this dataset, or cuts off too few scores, changes no error rate."""
        if error_rates(baselines[0]) == error_rates(harmed):
            return "no effect"
        return str(sum(not self.gate(baseline, harmed)["passed"] for baseline in baselines))

    def shown(self, baselines: list[Path], rescaled: Path) -> str:
        reports = [self.gate(baseline, rescaled) for baseline in baselines]
        return str(sum(any(result.get("moved_thresholds") for result in report["results"]) for report in reports))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the datasets")
    parser.add_argument("method", help="a method that draws random numbers, with the parameters skip and harm")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the runs, which a later call uses again")
    parser.add_argument("--draws", type=int, default=6, help="how many harmless versions of each method")
    parser.add_argument("--only", nargs="+", choices=DATASETS, default=DATASETS)
    parser.add_argument("--keybench", default="keybench")
    args = parser.parse_args()

    print_header("Data", "Other draws", "Other forest seeds", *(f"`{harm}`" for harm in HARMS), "`rescale` shown")
    for name in args.only:
        path, *source = DATASETS[name]
        battery = Battery(args.keybench, [f"--data={args.data / path}", *source], args.out / name)
        skips = [battery.run(f"skip-{skip}", f"{args.method},skip={skip}") for skip in range(args.draws)]
        forests = [battery.run(f"forest-{seed}", "random-forest", seed) for seed in range(args.draws)]
        harmed = [battery.run(harm, f"{args.method},harm={harm}") for harm in HARMS]
        rescaled = battery.run("rescale", f"{args.method},harm=rescale")
        caught = [battery.caught(skips, run) for run in harmed]
        alarms = [battery.false_alarms(runs) for runs in (skips, forests)]
        print_row(name, *alarms, *caught, battery.shown(skips, rescaled))


if __name__ == "__main__":
    main()
