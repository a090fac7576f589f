"""The peers: what a researcher would write with NumPy, pandas and scikit-learn.

Each run prints JSON with the EER, and for the scikit-learn models the seconds of fitting and scoring alone.
Libraries are imported where they are used, so that no peer pays for another's.
"""

import argparse
import json
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
IMPOSTORS = 50
BACKGROUND = 500


@dataclass
class Template:
    """One subject's share of the same-keyboard protocol. The genuine probes come first."""

    enrollment: Floats
    background: Floats
    probes: Floats
    genuine: int


def same_keyboard(path: str) -> list[Template]:
    table = pd.read_csv(path)
    features = table.iloc[:, 3:].to_numpy() * 1000
    enrolls = table["sessionIndex"].to_numpy() <= (table["sessionIndex"].max() + 1) // 2
    rows = list(table.groupby("subject").indices.values())
    enrollments = [features[own[enrolls[own]]] for own in rows]
    probes = [features[own[~enrolls[own]]] for own in rows]
    templates = []
    for fold in range(2):
        others = np.concatenate(enrollments[1 - fold :: 2])
        background = others[np.arange(BACKGROUND) * len(others) // BACKGROUND]
        typists = probes[fold::2]
        for i, enrollment in enumerate(enrollments[fold::2]):
            tried = (typists[i:] + typists[:i])[: IMPOSTORS + 1]
            templates.append(Template(enrollment, background, np.concatenate(tried), len(tried[0])))
    return templates


def median_vector(t: Template) -> Floats:
    within = np.abs(t.probes - np.median(t.enrollment, axis=0)) <= t.enrollment.std(axis=0, ddof=1)
    return np.asarray(within.mean(axis=1))


def distance_vector(t: Template) -> Floats:
    return np.asarray(-np.abs(t.probes - np.median(t.enrollment, axis=0)) @ (1 / t.enrollment.std(axis=0, ddof=1)))


def standardized(rows: Floats, probes: Floats) -> tuple[Floats, Floats]:
    mean, sd = rows.mean(axis=0), rows.std(axis=0, ddof=1)
    return (rows - mean) / sd, (probes - mean) / sd


def two_classes(t: Template) -> tuple[Floats, Floats]:
    labels = np.concatenate([np.ones(len(t.enrollment)), np.zeros(len(t.background))])
    return np.concatenate([t.enrollment, t.background]), labels


def scikit_learn(method: str, library: str, threads: int) -> Callable[[Template], Floats]:
    ensemble: Any = __import__(f"{library}.ensemble", fromlist=["RandomForestClassifier"])
    svm: Any = __import__(f"{library}.svm", fromlist=["SVC"])

    def forest(t: Template) -> Floats:
        model = ensemble.RandomForestClassifier(
            500, max_depth=10, min_samples_split=5, min_samples_leaf=2, class_weight="balanced", n_jobs=threads
        )
        return np.asarray(model.fit(*two_classes(t)).predict_proba(t.probes)[:, 1])

    def one_class(t: Template) -> Floats:
        rows, probes = standardized(t.enrollment, t.probes)
        return np.asarray(svm.OneClassSVM(nu=0.5, gamma="auto").fit(rows).decision_function(probes))

    def two_class(t: Template) -> Floats:
        rows, labels = two_classes(t)
        rows, probes = standardized(rows, t.probes)
        return np.asarray(svm.SVC(gamma="auto", class_weight="balanced").fit(rows, labels).decision_function(probes))

    return {"random-forest": forest, "oc-svm": one_class, "svm-rbf": two_class}[method]


def equal_error(far: Floats, frr: Floats) -> float:
    return float(np.interp(0, far - frr, far))


def pooled_eer(templates: list[Template], scores: list[Floats]) -> float:
    genuine = np.sort(np.concatenate([s[: t.genuine] for t, s in zip(templates, scores)]))
    impostor = np.sort(np.concatenate([s[t.genuine :] for t, s in zip(templates, scores)]))
    thresholds = np.unique(np.concatenate([genuine, impostor]))[::-1]
    far = 1 - np.searchsorted(impostor, thresholds) / len(impostor)
    return equal_error(far, np.searchsorted(genuine, thresholds) / len(genuine))


def score_file(path: str) -> float:
    from sklearn.metrics import roc_curve

    table = pd.read_csv(path, usecols=["bio_ref_subject_id", "probe_subject_id", "score"])
    far, accepted, _ = roc_curve(table["bio_ref_subject_id"] == table["probe_subject_id"], table["score"])
    return equal_error(far, 1 - accepted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work")
    parser.add_argument("data")
    parser.add_argument("--library", default="sklearn", choices=["sklearn", "sklearnex"])
    parser.add_argument("--spread", default="templates", choices=["templates", "trees"], help="what the cores share")
    args = parser.parse_args()
    if args.work == "score":
        print(json.dumps({"eer": score_file(args.data)}))
        return
    cores = os.cpu_count() or 1
    workers, threads = (cores, 1) if args.spread == "templates" else (1, cores)
    by_hand = {"median-vector": median_vector, "distance-vector": distance_vector}
    score = by_hand.get(args.work) or scikit_learn(args.work, args.library, threads)
    templates = same_keyboard(args.data)
    start = time.perf_counter()
    with ThreadPoolExecutor(workers) as pool:
        scores = list(pool.map(score, templates))
    result = {} if args.work in by_hand else {"seconds": time.perf_counter() - start}
    print(json.dumps(result | {"eer": pooled_eer(templates, scores)}))


if __name__ == "__main__":
    main()
