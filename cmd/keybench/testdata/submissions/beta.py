"""A submission that crashes."""

import keybench
import numpy as np


class Beta(keybench.Method):
    def enroll(self, attempts):
        return np.median(attempts.features, axis=0)

    def score(self, template, attempts):
        return attempts.features[:, 1000] - template


keybench.serve(Beta)
