"""Runs every built-in method on every real dataset, and prints the table of docs/leaderboard.md."""

import argparse
from pathlib import Path

from measure import installed, print_header, print_row, timed_keybench

DATASETS = {
    "CMU": "cmu/DSL-StrongPasswordData.csv",
    "MOBIKEY": "mobikey",
    "MEU": "meu-mobile/MEU-Mobile.csv",
    "Monaco keypad": "monaco/keypad.csv",
    "Monaco phone": "monaco/mobile.csv",
    "Monaco free text": "monaco/free_text.csv",
    "Aalto": "aalto",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds " + ", ".join(DATASETS.values()))
    parser.add_argument("--keybench", default="keybench")
    args = parser.parse_args()
    methods = [f"--method={name}" for name in installed(args.keybench, "method")]
    run = [args.keybench, "run", "--protocol=same-keyboard", *methods]
    cards = [timed_keybench([*run, f"--data={args.data / path}"]).output for path in DATASETS.values()]
    places = [{place["method"]: place for place in card["ranking"]["methods"]} for card in cards]
    controls = {method["label"] for method in cards[0]["methods"] if method.get("control")}

    print_header("Method", *DATASETS)
    for method in sorted(places[0], key=lambda method: method in controls):
        cells = []
        for place in (ranking[method] for ranking in places):
            cell = "n/a" if place["eer"] is None else f"{100 * place['eer']:.1f}"
            cells.append(f"**{cell}**" if place.get("rank") == 1 else cell)
        print_row(f"`{method}`" + " (control)" * (method in controls), *cells)
    print_row("Subjects", *(str(card["dataset"]["subjects"]) for card in cards))
    print_row("Fingerprint", *(f"`{card['dataset']['fingerprint'][:8]}`" for card in cards))


if __name__ == "__main__":
    main()
