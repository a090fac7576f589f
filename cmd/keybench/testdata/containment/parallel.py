"""A method that trains in worker processes, as its parameter says, and does what libraries do with files."""

import multiprocessing
import os
import pathlib
import shutil
from multiprocessing.shared_memory import SharedMemory

import keybench
import numpy as np


def pool(features):
    # Every process makes this one anew, since none shares its /dev/shm.
    made, found = SharedMemory("keybench-test", create=True, size=1), SharedMemory("keybench-test")
    made.buf[0] = 7
    assert found.buf[0] == 7
    with multiprocessing.Manager() as manager, multiprocessing.Pool(2) as workers:
        return np.array(manager.list(workers.map(np.std, features.T))[:])


def sklearn(features):
    from sklearn.model_selection import cross_val_score
    from sklearn.tree import DecisionTreeClassifier

    def process(*_):
        return os.getpid()

    scorers = cross_val_score(
        DecisionTreeClassifier(), features, np.arange(len(features)) % 2, cv=2, n_jobs=2, scoring=process
    )
    assert os.getpid() not in scorers, "joblib fell back to one process"
    return features.std(axis=0)


def torch(features):
    import torch

    net = torch.nn.Linear(features.shape[1], 1)
    for batch in torch.utils.data.DataLoader(torch.tensor(features).float(), batch_size=16, num_workers=2):
        net(batch).sum().backward()
    return net.weight.grad.abs().numpy()[0]


class Parallel(keybench.Method):
    needs = keybench.Needs(background="required", features_only=True)
    library = keybench.param("pool")

    def train(self, background):
        cache = pathlib.Path("~/.cache/mine").expanduser()
        cache.mkdir(parents=True, exist_ok=True)
        (cache / "mark").touch()
        shutil.copytree(cache, "copy", dirs_exist_ok=True)
        os.rename("copy/mark", "copy/moved")
        self.scale = 1 + globals()[self.library](np.nan_to_num(background.features))

    def enroll(self, attempts):
        return attempts.features.mean(axis=0)

    def score(self, template, attempts):
        return -(np.abs(attempts.features - template) / self.scale).sum(axis=1)


keybench.serve(Parallel)
