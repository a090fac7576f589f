"""A plain script for the protocol typenet: it trains the PyTorch example, embeds each attempt once, and prints the EER.

Usage: python network_peer.py FILE EPOCHS. The CSV has a row a keystroke, and 15 samples of every subject, in order.
"""

import contextlib
import json
import sys

import keybench
import numpy as np
import pandas as pd
import torch
from network import DEVICE, Encoder, fit

LENGTH, SAMPLES, WIDTH = 50, 15, 64


def read(path: str) -> keybench.Padded:
    rows = pd.read_csv(path, dtype={"key": "category"}, keep_default_na=False)
    rows = rows.sort_values(["subject", "session", "sample", "press_ms"], kind="stable")
    samples = rows.groupby(["subject", "session", "sample"])
    sample, place, before = samples.ngroup(), samples.cumcount(), samples[["press_ms", "release_ms"]].shift()
    times = [rows.release_ms - rows.press_ms, rows.press_ms - before.press_ms, rows.press_ms - before.release_ms]
    kept = (place < LENGTH).to_numpy()
    at, shape = (sample[kept], place[kept]), (samples.ngroups, LENGTH)
    keys, values = np.zeros(shape, np.int64), np.zeros((*shape, 3), np.float32)
    keys[at], values[at] = rows.key.map(keybench.key_code)[kept], np.nan_to_num(np.column_stack(times)[kept])
    return keybench.Padded(keys, values, keys > 0).to(DEVICE)


def eer(genuine: torch.Tensor, impostor: torch.Tensor) -> float:
    is_genuine = (torch.cat([genuine, impostor]).argsort() < len(genuine)).double()
    far, frr = (1 - is_genuine).cumsum(0) / len(impostor), 1 - is_genuine.cumsum(0) / len(genuine)
    return float((far + frr)[(far - frr).abs().argmin()] / 2)


def main() -> None:
    torch.manual_seed(0)
    arrays = read(sys.argv[1])
    subjects = len(arrays.keys) // SAMPLES
    tested = min(1000, subjects // 2)
    cut = (subjects - tested) * SAMPLES
    net = Encoder(WIDTH).to(DEVICE)
    with contextlib.redirect_stdout(sys.stderr):
        typists = torch.arange(cut, device=DEVICE) // SAMPLES
        fit(net, keybench.Padded(*(array[:cut] for array in arrays)), typists, int(sys.argv[2]))
    with torch.no_grad():
        batches = zip(*(array[cut:].split(256) for array in arrays))
        embeddings = torch.cat([net(keybench.Padded(*batch)) for batch in batches]).reshape(tested, SAMPLES, WIDTH)
    results = []
    for size in 1, 2, 5, 7, 10:
        gallery = embeddings[:, :size]
        genuine = torch.cdist(gallery, embeddings[:, 10:]).mean(dim=1)
        impostor = torch.cdist(gallery.reshape(-1, WIDTH), embeddings[:, -1]).reshape(tested, size, tested).mean(dim=1)
        others = ~torch.eye(tested, dtype=torch.bool, device=DEVICE)
        results.append({"variant": str(size), "eer": eer(genuine.flatten(), impostor[others])})
    print(json.dumps({"results": results}))


if __name__ == "__main__":
    main()
