"""A submission that needs a library of its own environment."""

import keybench
import numpy as np
from only_in_delta import FLOOR


class Delta(keybench.Method):
    def enroll(self, attempts):
        center = np.median(attempts.features, axis=0)
        return center, np.abs(attempts.features - center).mean(axis=0) + FLOOR

    def score(self, template, attempts):
        center, spread = template
        return -(np.abs(attempts.features - center) / spread).sum(axis=1)


keybench.serve(Delta)
