"""Times every method, protocol and command on a small and a large set of generated typists."""

import argparse
import tempfile
from pathlib import Path

from measure import installed, print_header, print_row, run_timed

SIZES = (100, 1000)
FREE_TEXT = "keyboards=laptop"
# The protocols that need other data than free text on one keyboard.
DATA = {"cross-keyboard": "sessions=2", "cmu-2009": "keyboards=laptop,text=correct-horse,sessions=8,samples=50"}
PYTHON_METHOD = Path(__file__).parent.parent / "examples/python-method/mean_distance.py"


def run(method: str, protocol: str) -> list[str]:
    source = f"abm,subjects={{subjects}},seed=7,{DATA.get(protocol, FREE_TEXT)}"
    return ["run", f"--source={source}", f"--method={method}", f"--protocol={protocol}", "--out={new}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keybench", default="keybench")
    args = parser.parse_args()

    def report(name: str, *commands: list[str]) -> None:
        cells = []
        for words in commands:
            for subjects in SIZES:
                with tempfile.TemporaryDirectory() as new:
                    places = {"subjects": subjects, "new": new, "kept": f"{kept}/{subjects}"}
                    seconds, _, _ = run_timed([args.keybench, *(word.format(**places) for word in words)])
                cells.append(f"{seconds:.2f}")
        print_row(f"`{name}`", *cells)

    sizes = [f"{subjects:,}" for subjects in SIZES]
    with tempfile.TemporaryDirectory() as kept:
        print_header("Method", *sizes)
        for method in installed(args.keybench, "method"):
            report(method, run(method, "same-keyboard"))

        print()
        print_header("Protocol", *(f"{sdk}, {size}" for sdk in ("Go", "Python") for size in sizes))
        for protocol in installed(args.keybench, "protocol"):
            report(protocol, run("manhattan", protocol), run(str(PYTHON_METHOD), protocol))

        print()
        print_header("Command", *sizes)
        two_methods = [*run("manhattan", "same-keyboard"), "--method=euclidean", "--out={kept}"]
        report("run", two_methods)
        report("compare", ["compare", "{kept}"])
        report("gate", ["gate", "{kept}", "{kept}"])
        report("verify", ["verify", "{kept}"])
        report("report", ["report", "{kept}", "--out={new}/report.html"])
        report("export", ["export", "{kept}", "--method=manhattan", "--out={kept}-scores.csv"])
        report("score", ["score", "{kept}-scores.csv", "--out={new}"])
        report("data export", ["data", "export", two_methods[1], "--out={kept}-typing.csv"])
        report("data inspect", ["data", "inspect", "--data={kept}-typing.csv"])


if __name__ == "__main__":
    main()
