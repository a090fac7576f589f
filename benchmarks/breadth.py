"""Times every method, protocol, command and source on a small input and on one ten times as large."""

import argparse
import random
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from measure import installed, print_header, print_row, run_timed

HERE = Path(__file__).parent.absolute()
PYTHON_METHOD = str(HERE.parent / "examples/python-method/mean_distance.py")
SIZES = (100, 1000)
SIZE_TITLES = [f"{size:,}" for size in SIZES]
FREE_TEXT = "abm,seed=7,keyboards=laptop,subjects={size}"
SENTENCES = f"{FREE_TEXT},sessions=1,samples=15,keystrokes=54"
MANY_SESSIONS = "abm,seed=7,keyboards=laptop,subjects=8,keystrokes=50,sessions={size}"
# The protocols that need other data than free text on one keyboard.
DATA = {
    "cross-keyboard": "abm,seed=7,subjects={size},sessions=2",
    "cmu-2009": f"{FREE_TEXT},text=correct-horse,sessions=8,samples=50",
    "typenet": SENTENCES,
    "identification": SENTENCES,
}


@dataclass
class Bench:
    """In a command, {size} is one of SIZES, {kept} a folder that lasts for that size, and {new} an empty one."""

    keybench: str
    scratch: Path

    def kept(self, size: int) -> Path:
        return self.scratch / str(size)

    def cells(self, words: list[str]) -> list[str]:
        """Gives the seconds at each size, and the megabytes at the last."""
        cells = []
        for size in SIZES:
            with tempfile.TemporaryDirectory() as new:
                command = [self.keybench, *(word.format(size=size, new=new, kept=self.kept(size)) for word in words)]
                seconds, megabytes, _ = run_timed(command)
                cells.append(f"{seconds:.2f}")
        return [*cells, f"{megabytes:.0f}"]

    def row(self, name: str, *words: str) -> None:
        print_row(name, *self.cells(list(words)))


def run(method: str = "manhattan", protocol: str = "same-keyboard", source: str = FREE_TEXT) -> list[str]:
    return ["run", f"--source={source}", f"--method={method}", f"--protocol={protocol}", "--out={new}"]


def methods(bench: Bench) -> None:
    print_header("Method", *SIZE_TITLES, "MB")
    for method in installed(bench.keybench, "method"):
        bench.row(f"`{method}`", *run(method))
    bench.row("`manhattan` in Python", *run(PYTHON_METHOD))
    bench.row("The same, `--no-audit`", *run(PYTHON_METHOD), "--no-audit")
    bench.row("The same, `--no-sandbox`", *run(PYTHON_METHOD), "--no-sandbox")
    if shutil.which("bwrap"):
        bench.row("The same, `--sandbox`", *run(PYTHON_METHOD), "--sandbox")
    bench.row("An `Embedding`, under `typenet`", *run(str(HERE / "embedder.py"), "typenet", SENTENCES))


def protocols(bench: Bench) -> None:
    def row(name: str, protocol: str, source: str) -> None:
        go, python = (bench.cells(run(method, protocol, source))[:2] for method in ("manhattan", PYTHON_METHOD))
        print_row(name, *go, *python)

    print_header("Protocol", *(f"{sdk}, {size}" for sdk in ("Go", "Python") for size in SIZE_TITLES))
    for protocol in installed(bench.keybench, "protocol"):
        row(f"`{protocol}`", protocol, DATA.get(protocol, FREE_TEXT))
    for protocol in ("aging", "relearning"):
        row(f"`{protocol}`, by sessions", protocol, MANY_SESSIONS)


def write_inputs(folder: Path, subjects: int) -> None:
    folder.mkdir()
    ids, rng = range(1, subjects + 1), random.Random(1)
    (folder / "people.csv").write_text("subject,age\n" + "".join(f"{i},{18 + i % 50}\n" for i in ids))
    (folder / "half.txt").write_text("".join(f"{i}\n" for i in ids[::2]))
    subprocess.run(["go", "run", "-C", HERE, "./aaltoshape", f"-subjects={subjects}", folder / "aalto"], check=True)
    with (folder / "cmu.csv").open("w") as out:
        print("subject,sessionIndex,rep,H.a,DD.a.b,H.b,DD.b.c,H.c,DD.c.d,H.d", file=out)
        for labels in product(ids, range(1, 5), range(1, 51)):
            print(*labels, *(f"{rng.uniform(0.05, 0.3):.4f}" for _ in range(7)), sep=",", file=out)


def commands(bench: Bench) -> None:
    for size in SIZES:
        write_inputs(bench.kept(size), size)
    source, stored, typing = f"--source={FREE_TEXT}", "{kept}/run", "--data={kept}/typing.csv"
    two = ["--method=manhattan", "--method=euclidean"]
    study = ["study", source, f"--source={SENTENCES}", *two, "--out={kept}/study"]
    print_header("Command", *SIZE_TITLES, "MB")
    bench.row("`run`, two methods", "run", source, *two, f"--out={stored}")
    bench.row("`show`", "show", stored)
    bench.row("`compare`", "compare", stored)
    bench.row("`gate --update`", "gate", "--update", "{kept}/baseline.json", stored)
    bench.row("`gate`", "gate", "{kept}/baseline.json", stored)
    bench.row("`analyze --by`", "analyze", stored, "--attributes={kept}/people.csv", "--by=age:25,40")
    bench.row("`verify`", "verify", stored)
    bench.row("`report`", "report", stored, "--out={new}/report.html")
    bench.row("`export`", "export", stored, "--method=manhattan", "--protocol=same-keyboard", "--out={kept}/scores.csv")
    bench.row("`score`", "score", "{kept}/scores.csv", "--out={new}")
    bench.row("`study`, two methods on two datasets", *study)
    bench.row("The same `study` again", *study)
    bench.row("`report` of the study", "report", "{kept}/study", "--out={new}/report.html")
    bench.row("`data export`", "data", "export", source, "--out={kept}/typing.csv")
    bench.row("`data inspect`", "data", "inspect", typing)
    bench.row("`data digests`", "data", "digests", typing, "--out={new}/typing.digests")
    for reader, path in (("cmu", "cmu.csv"), ("aalto", "aalto"), ("events", "typing.csv")):
        bench.row(f"`run --source {reader}`", *run(source=reader), f"--data={{kept}}/{path}")
    half = [*run("svm-rbf", source="events"), typing, "--subjects={kept}/half.txt"]
    bench.row("`run --subjects`, half of them with `svm-rbf`", *half)
    bench.row("The same with `--train-data`", *half, "--train-data={kept}/typing.csv")


TABLES = {"methods": methods, "protocols": protocols, "commands": commands}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keybench", default="keybench")
    parser.add_argument("--only", nargs="+", choices=list(TABLES), default=list(TABLES))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for table in args.only:
            TABLES[table](Bench(args.keybench, Path(scratch)))
            print()


if __name__ == "__main__":
    main()
