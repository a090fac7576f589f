"""A keybench method. `keybench check` tests it, and `keybench run --method` scores it."""

import keybench
import numpy as np
from keybench import Attempts, Floats

Template = tuple[Floats, Floats]


class Mine(keybench.Method):
    """Manhattan distance to the enrollment mean, each feature over its spread."""

    name = "PLUGIN_NAME"
    version = "0.1"
    # Take this away to get attempts.keystrokes too.
    needs = keybench.Needs(features_only=True)
    clip = keybench.param(5.0, "The most spreads that one feature can add to the distance.", between=(0.1, 1000))

    # To learn from other people's typing first, add train(self, background).

    def enroll(self, attempts: Attempts) -> Template:
        """Make one subject's template, from these attempts alone."""
        mean = attempts.features.mean(axis=0)
        spread = np.abs(attempts.features - mean).mean(axis=0)
        return mean, np.where(spread < 1e-9, 1.0, spread)

    def score(self, template: Template, attempts: Attempts) -> Floats:
        """Score each attempt on its own. Higher means more like the subject, and NaN refuses the attempt."""
        mean, spread = template
        distances: Floats = np.minimum(np.abs(attempts.features - mean) / spread, self.clip).sum(axis=1)
        return -distances


keybench.serve(Mine)
