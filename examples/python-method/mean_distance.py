"""A whole method in Python."""

import keybench
import numpy as np
from numpy.typing import ArrayLike


class MeanDistance(keybench.Method):
    """Negated Manhattan distance to the enrollment mean."""

    def enroll(self, attempts: keybench.Attempts) -> keybench.Floats:
        return np.asarray(attempts.features.mean(axis=0))

    def score(self, template: keybench.Floats, attempts: keybench.Attempts) -> ArrayLike:
        return -np.asarray(np.abs(attempts.features - template).sum(axis=1))


keybench.serve(MeanDistance)
