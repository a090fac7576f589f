"""Runs keybench and its peers in turn, and prints the median of each round's ratio."""

import argparse
import random
import sys
from pathlib import Path
from statistics import median

from measure import print_header, print_row, timed, timed_keybench

# Each way to do the work, by its arguments to peer.py. Only the fastest is compared.
PEERS: dict[str, dict[str, list[str]]] = {
    "random-forest": {
        "oneDAL": ["--library", "sklearnex", "--spread", "trees"],
        "oneDAL, a template a core": ["--library", "sklearnex"],
        "scikit-learn": ["--spread", "trees"],
    },
    "oc-svm": {"scikit-learn": []},
    "svm-rbf": {
        "scikit-learn": [],
        "oneDAL": ["--library", "sklearnex", "--spread", "trees"],
        "oneDAL, a template a core": ["--library", "sklearnex"],
    },
    "median-vector": {"NumPy, pandas": []},
    "distance-vector": {"NumPy, pandas": []},
    "score": {"pandas, scikit-learn": []},
}
# Beyond this, the two sides cannot have done the same work. Forests differ by chance.
SAME_EER = {"random-forest": 0.015, "oc-svm": 0.002, "svm-rbf": 0.002}


def write_scores(path: Path) -> None:
    """Five million trials in bob's layout: 14,000 subjects, each tried 7 times by 51 typists, with every digit."""
    rng = random.Random(1)
    with path.open("w") as out:
        out.write("bio_ref_subject_id,probe_subject_id,probe_key,score\n")
        for claimed in range(14_000):
            for step in range(51):
                typist, mean = (claimed + 2 * step) % 14_000, rng.gauss(0 if step else 2.5, 0.5)
                out.writelines(f"{claimed},{typist},{typist}_{i},{rng.gauss(mean, 1)}\n" for i in range(7))


def compare(work: str, data: Path, keybench: str, scratch: Path, rounds: int) -> None:
    ours = [keybench, "run", "--data", str(data), "--method", work, "--protocol", "same-keyboard"]
    if work == "score":
        data = scratch / "scores.csv"
        write_scores(data)
        ours = [keybench, "score", str(data)]
    peer = [sys.executable, str(Path(__file__).with_name("peer.py")), work, str(data)]
    name = min(PEERS[work], key=lambda name: timed(peer + PEERS[work][name]).seconds)
    pairs = []
    for _ in range(rounds):
        pairs.append((timed_keybench(ours), timed(peer + PEERS[work][name])))
    if any(abs(a.eer - b.eer) > SAME_EER.get(work, 0.0005) for a, b in pairs):
        sys.exit(f"{work}: the EERs differ: {pairs}")
    cells = [f"`{work}`", name]
    for side in zip(*pairs):
        cells.append(f"{median(t.seconds for t in side):.3f} s, {median(t.megabytes for t in side):.0f} MB")
    print_row(*cells, f"{median(b.seconds / a.seconds for a, b in pairs):.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keybench", required=True)
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True, help="the CMU file, as keybench data fetch cmu gets it")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", nargs="+", choices=list(PEERS), default=list(PEERS))
    args = parser.parse_args()
    print_header("Work", "Fastest peer", "keybench", "Peer", "Ratio")
    for work in args.only:
        compare(work, args.data, args.keybench, args.scratch, args.rounds)


if __name__ == "__main__":
    main()
