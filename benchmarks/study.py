"""Times a study against a run for each dataset, then the same study again, and then with one more method."""

import argparse
import os
import tempfile
from pathlib import Path

from measure import installed, print_header, print_row, run_timed

DATASETS = [
    "cmu/DSL-StrongPasswordData.csv",
    "mobikey",
    "meu-mobile/MEU-Mobile.csv",
    "monaco/keypad.csv",
    "monaco/mobile.csv",
    "monaco/free_text.csv",
    "aalto",
]
ADDED = "--method=oc-svm,nu=0.2,as=added"


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def report(what: str, commands: list[list[str]]) -> None:
    before = cpu_seconds()
    seconds = sum(run_timed(command)[0] for command in commands)
    print_row(what, f"{seconds:.2f}", f"{cpu_seconds() - before:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real datasets, laid out as in leaderboard.yaml")
    parser.add_argument("--keybench", default="keybench")
    parser.add_argument("--runs-with", help="another keybench for the plain runs, such as an earlier release")
    parser.add_argument("--only", nargs="+", choices=DATASETS, default=DATASETS)
    args = parser.parse_args()
    methods = [f"--method={name}" for name in installed(args.keybench, "method")]
    data = [f"--data={args.data / path}" for path in args.only]
    with tempfile.TemporaryDirectory() as scratch:
        run = [args.runs_with or args.keybench, "run", "--protocol=same-keyboard"]
        study = [args.keybench, "study", *data, *methods, f"--out={scratch}/study"]
        print_header("Work", "Seconds", "CPU seconds")
        report("A run a dataset", [[*run, one, *methods, f"--out={scratch}/all{i}"] for i, one in enumerate(data)])
        report("The study", [study])
        report("The study again", [study])
        report("The study with one more method", [[*study, ADDED]])
        report("That method alone", [[*run, one, ADDED, f"--out={scratch}/one{i}"] for i, one in enumerate(data)])


if __name__ == "__main__":
    main()
