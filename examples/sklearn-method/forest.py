"""A scikit-learn classifier as a method."""

import keybench
from sklearn.ensemble import RandomForestClassifier


class Forest(keybench.TwoClass):
    """scikit-learn's random forest, fitted to each subject against the background."""

    trees = keybench.param(100, "Number of trees.", between=(1, 10_000))

    def estimator(self) -> RandomForestClassifier:
        return RandomForestClassifier(self.trees, class_weight="balanced", random_state=self.seed)


keybench.serve(Forest)
