"""Generates typing.csv, and computes figures.json from it with NumPy and scikit-learn alone.

It follows the manual's definitions by brute force, and shares no code with keybench.
"""

import json
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

HERE = Path(__file__).parent
SUBJECTS, SESSIONS, SAMPLES, KEYS = 14, 4, 4, "tide"


def generate():
    """Features by subject and attempt."""
    rng = np.random.default_rng(7)
    features, rows = [], ["subject,session,sample,key,press_ms,release_ms"]
    for subject in range(SUBJECTS):
        usual = np.log([[90.0], [190.0]]) + rng.normal(0, 0.16, (2, len(KEYS)))
        features.append([])
        for attempt in range(SESSIONS * SAMPLES):
            hold, gap = np.exp(usual + rng.normal(0, 0.2, usual.shape)).round()
            press = np.cumsum(gap) - gap[0]
            features[-1].append(np.r_[hold, np.diff(press), press[1:] - (press + hold)[:-1]])
            for key, down, up in zip(KEYS, press, press + hold):
                rows.append(f"{subject + 1},{attempt // SAMPLES + 1},{attempt % SAMPLES + 1},{key},{down:.0f},{up:.0f}")
    (HERE / "typing.csv").write_text("\n".join(rows) + "\n")
    return np.array(features)


def distance_vector(own, _background, probes):
    return -(np.abs(probes - np.median(own, axis=0)) / own.std(axis=0, ddof=1)).sum(axis=1)


def svm_rbf(own, background, probes):
    rows = np.r_[own, background]
    mean, sd = rows.mean(axis=0), rows.std(axis=0, ddof=1)
    svm = SVC(gamma=1 / rows.shape[1], class_weight="balanced").fit((rows - mean) / sd, np.arange(len(rows)) < len(own))
    return svm.decision_function((probes - mean) / sd)


def rates(trials, thresholds):
    genuine, impostor = (np.concatenate(side) for side in zip(*trials))
    at = np.asarray(thresholds)[:, None]
    return (impostor >= at).mean(axis=1), (genuine < at).mean(axis=1)


def distinct(trials):
    return np.unique(np.concatenate([np.r_[genuine, impostor] for genuine, impostor in trials]))


def nearest(far, frr):
    gap = np.abs(far - frr).round(12)
    return np.flatnonzero(gap == gap.min())[-1]


def eer(trials):
    far, frr = rates(trials, np.r_[distinct(trials), np.inf])
    i = np.argmax(far <= frr)
    before, after = far[i - 1] - frr[i - 1], far[i] - frr[i]
    return far[i - 1] + (far[i] - far[i - 1]) * before / (before - after)


def nearest_eer(trials):
    far, frr = rates(trials, np.r_[distinct(trials), np.inf])
    return (far + frr)[nearest(far, frr)] / 2


def threshold(trials):
    scores = distinct(trials)
    candidates = np.r_[scores[0], (scores[1:] + scores[:-1]) / 2]
    return candidates[nearest(*rates(trials, candidates))]


def auc(trials):
    genuine, impostor = (np.concatenate(side) for side in zip(*trials))
    return roc_auc_score(np.r_[np.ones(len(genuine)), np.zeros(len(impostor))], np.r_[genuine, impostor])


def figures(trials, models):
    """trials has the genuine and impostor scores of each subject number."""

    def part(number, parts):
        return [own for subject, own in trials.items() if subject % parts == number]

    chosen = [threshold(part((i + models) % (2 * models), 2 * models)) for i in range(2 * models)]
    genuine, impostor = (
        np.concatenate([own[side] >= chosen[subject % len(chosen)] for subject, own in trials.items()])
        for side in (0, 1)
    )
    return {
        "trials": {"genuine": len(genuine), "impostor": len(impostor)},
        "eer": np.mean([eer(part(i, models)) for i in range(models)]),
        "auc": np.mean([auc(part(i, models)) for i in range(models)]),
        "subject_eer_mean": np.mean([eer([own]) for own in trials.values()]),
        "subject_eer_nearest": np.mean([nearest_eer([own]) for own in trials.values()]),
        "far": impostor.mean(),
        "frr": 1 - genuine.mean(),
    }


def rows(x):
    return x.reshape(-1, x.shape[-1])


def results(x):
    half, tested = x.shape[1] // 2, range(SUBJECTS // 2, SUBJECTS)
    for name, score, models in [("distance-vector", distance_vector, 1), ("svm-rbf", svm_rbf, 2)]:
        trials = {}
        for s in range(SUBJECTS):
            others = [t for t in range(s % 2, SUBJECTS, 2) if t != s]
            background = rows(x[1 - s % 2 :: 2, :half])
            trials[s] = [score(x[s, :half], background, rows(x[who, half:])) for who in ([s], others)]
        yield {"method": name, "protocol": "same-keyboard", **figures(trials, models)}

        background, trials = rows(x[: tested[0]]), {}
        for s in tested:
            others = [t for t in tested if t != s]
            trials[s] = [score(x[s, :5], background, probes) for probes in (x[s, 10:15], x[others, 14])]
        yield {"method": name, "protocol": "typenet", "variant": "5", **figures(trials, 1)}

        scores = np.array([[score(x[s, :10], background, x[t, 10:15]) for t in tested] for s in tested])
        for variant, table in [("1", scores), ("5", scores.mean(axis=2, keepdims=True))]:
            ranks = (table >= np.diagonal(table).T).sum(axis=0)
            within = {str(rank): (ranks <= rank).mean() for rank in (1, 5)}
            yield {"method": name, "protocol": "identification", "variant": variant, "rank": within}


reference = {"data": "typing.csv", "results": list(results(generate()))}
(HERE / "figures.json").write_text(json.dumps(reference, indent=1) + "\n")
