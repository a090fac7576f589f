"""Times the PyTorch example's whole typenet run beside a plain script. It needs PyTorch and pandas."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from measure import print_header, print_row, timed, timed_keybench

HERE = Path(__file__).parent.absolute()
EXAMPLE = HERE.parent / "examples" / "pytorch-method"
# Beyond this, the two sides cannot have done the same work. Networks differ by chance.
SAME_EER = 0.02


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a CSV from keybench data export, with 15 samples of every subject")
    parser.add_argument("--keybench", default="keybench")
    parser.add_argument("--epochs", default="30")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    sdk = subprocess.check_output([args.keybench, "sdk"], text=True).strip()
    method = f"{EXAMPLE / 'network.py'},epochs={args.epochs},python={sys.executable}"
    ours = [args.keybench, "run", "--data", args.data, "--protocol", "typenet", "--method", method]
    path = f"PYTHONPATH={sdk}{os.pathsep}{EXAMPLE}"
    peer = ["env", path, sys.executable, "-B", str(HERE / "network_peer.py"), args.data, args.epochs]
    pairs = [(timed_keybench(ours), timed(peer)) for _ in range(args.rounds)]
    if any(abs(a.eer - b.eer) > SAME_EER for a, b in pairs):
        sys.exit(f"the EERs differ: {[(a.eer, b.eer) for a, b in pairs]}")
    print_header("Epochs", "keybench", "Plain script", "Ratio")
    cells = [f"{median(t.seconds for t in side):.1f} s, EER {side[0].eer:.2%} at G = 1" for side in zip(*pairs)]
    print_row(args.epochs, *cells, f"{median(a.seconds / b.seconds for a, b in pairs):.2f}")


if __name__ == "__main__":
    main()
