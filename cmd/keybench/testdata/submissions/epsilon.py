"""A submission that draws random numbers."""

import keybench
import numpy as np


class Epsilon(keybench.Method):
    def enroll(self, attempts):
        return np.median(attempts.features[self.rng.permutation(len(attempts))[:10]], axis=0)

    def score(self, template, attempts):
        return -np.sqrt(np.abs(attempts.features - template)).sum(axis=1)


keybench.serve(Epsilon)
