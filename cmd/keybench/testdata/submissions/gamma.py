"""A submission that normalizes over the test batch."""

import keybench
import numpy as np


class Gamma(keybench.Method):
    def enroll(self, attempts):
        return np.median(attempts.features, axis=0)

    def score(self, template, attempts):
        scores = -np.abs(attempts.features - template).sum(axis=1)
        return (scores - scores.mean()) / (scores.std() + 1)


keybench.serve(Gamma)
