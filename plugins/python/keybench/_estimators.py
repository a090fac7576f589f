"""Methods made from estimators with scikit-learn's interface. The SDK itself never imports scikit-learn."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._attempts import Attempts, Background
from ._method import Method, Needs


class OneClass(Method):
    """Fits an outlier detector or a density to each subject's own attempts."""

    needs = Needs(features_only=True)

    @abstractmethod
    def estimator(self) -> Any:
        """Return a new estimator or pipeline with decision_function or score_samples."""

    def enroll(self, attempts: Attempts) -> Any:
        return self.estimator().fit(attempts.features)

    def score(self, template: Any, attempts: Attempts) -> ArrayLike:
        score = template.decision_function if hasattr(template, "decision_function") else template.score_samples
        return np.asarray(score(attempts.features))


class TwoClass(Method):
    """Fits a classifier to each subject's attempts (class 1) against the background (class 0)."""

    needs = Needs(background_limit=500, features_only=True)

    @abstractmethod
    def estimator(self) -> Any:
        """Return a new estimator or pipeline with decision_function or predict_proba."""

    def train(self, background: Background) -> None:
        self._others = background.features

    def enroll(self, attempts: Attempts) -> Any:
        classes = np.repeat([1, 0], [len(attempts), len(self._others)])
        return self.estimator().fit(np.vstack([attempts.features, self._others]), classes)

    def score(self, template: Any, attempts: Attempts) -> ArrayLike:
        if hasattr(template, "decision_function"):
            return np.asarray(template.decision_function(attempts.features))
        return np.asarray(template.predict_proba(attempts.features))[:, 1]

    def importances(self, template: Any) -> ArrayLike | None:
        # A pipeline has none, rightly: its last step may see other columns than the features.
        return getattr(template, "feature_importances_", None)
