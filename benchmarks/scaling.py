"""Shows what ten times the subjects cost, for each source and each core method."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import Timing, print_header, print_row, timed_keybench

# Both sizes have over 100 subjects, so that every template meets all its 50 impostors.
PUBLISHED = {
    "cmu": "cmu/DSL-StrongPasswordData.csv",
    "mobikey": "mobikey/*/*.csv",
    "meu-mobile": "meu-mobile/MEU-Mobile.csv",
    "monaco": "monaco/free_text.csv",
}
COPIES = 3
SUBJECTS = 200
CORE_METHODS = ["random-forest", "oc-svm", "median-vector", "distance-vector"]


def multiply(files: list[Path], copies: int, out: Path) -> None:
    """Writes every subject so many times, under new ids. The id is each row's first field."""
    with out.open("w") as written:
        for i, file in enumerate(files):
            header, *rows = file.read_text().splitlines()
            written.write(header + "\n" if i == 0 else "")
            for copy in range(copies):
                written.writelines(row.replace(",", f"{copy:03},", 1) + "\n" for row in rows if row.strip(", "))


def report(name: str, command: Callable[[int], list[str]]) -> None:
    def best(factor: int) -> Timing:
        words = command(factor)
        return min((timed_keybench(words) for _ in range(3)), key=lambda timing: timing.seconds)

    small, large = best(1), best(10)
    sizes = (f"{t.output['dataset']['subjects']:,}: {t.seconds:.2f} s, {t.megabytes:.0f} MB" for t in (small, large))
    print_row(f"`{name}`", *sizes, f"{large.seconds / small.seconds:.1f}x", f"{large.megabytes / small.megabytes:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real datasets, laid out as in leaderboard.yaml")
    parser.add_argument("--keybench", default="keybench")
    args = parser.parse_args()
    run = [args.keybench, "run", "--protocol=same-keyboard"]

    def generated(factor: int) -> str:
        return f"--source=abm,subjects={SUBJECTS * factor}"

    def from_files(source: str, factor: int) -> list[str]:
        path = Path(scratch) / f"{source}{factor}.csv"
        if source == "events":
            subprocess.run([args.keybench, "data", "export", generated(factor), f"--out={path}"], check=True)
        elif source == "aalto":
            path, generator = path.with_suffix(""), ["go", "run", "-C", str(Path(__file__).parent), "./aaltoshape"]
            subprocess.run([*generator, f"-subjects={10 * SUBJECTS * factor}", path], check=True)
        else:
            multiply(sorted(args.data.glob(PUBLISHED[source])), COPIES * factor, path)
        return [*run, "--method=distance-vector", f"--source={source}", f"--data={path}"]

    print_header("Work", "Subjects, small", "Subjects, large", "Time", "Memory")
    for method in CORE_METHODS:
        report(method, partial(lambda name, factor: [*run, f"--method={name}", generated(factor)], method))
    with tempfile.TemporaryDirectory() as scratch:
        for source in ["events", "aalto", *PUBLISHED]:
            report(source, partial(from_files, source))


if __name__ == "__main__":
    main()
