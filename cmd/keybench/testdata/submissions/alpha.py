"""An honest submission."""

import keybench
import numpy as np


class Alpha(keybench.Method):
    def enroll(self, attempts):
        return np.median(attempts.features, axis=0)

    def score(self, template, attempts):
        return -np.abs(attempts.features - template).sum(axis=1)


keybench.serve(Alpha)
