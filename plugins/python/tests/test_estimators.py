import keybench
import numpy as np
import pytest
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.neighbors import KernelDensity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

NOISE = np.random.default_rng(1).normal(size=(40, 3))


@pytest.mark.parametrize(
    ("base", "estimator"),
    [
        (keybench.OneClass, IsolationForest(n_estimators=10, random_state=1)),
        (keybench.OneClass, KernelDensity()),
        (keybench.TwoClass, RandomForestClassifier(10, random_state=1)),
        (keybench.TwoClass, make_pipeline(StandardScaler(), SVC())),
    ],
)
def test_the_subject_scores_higher(base, estimator):
    class Mine(base):
        def estimator(self):
            return estimator

    method = Mine()
    method.train(keybench.Background(NOISE + 6, typist=0))
    template = method.enroll(keybench.Attempts(NOISE))
    own, other = method.score(template, keybench.Attempts([[0, 0, 0], [6, 6, 6]]))
    assert own > other
    assert (method.importances(template) is not None) == isinstance(estimator, RandomForestClassifier)


class Density(keybench.OneClass):
    width = keybench.param(1.0)

    def estimator(self):
        return KernelDensity(bandwidth=self.width)


keybench.serve(Density)  # must do nothing on import, or no test here runs


def test_parameters_in_tests():
    assert (Density(width=2.0).estimator().bandwidth, Density().estimator().bandwidth) == (2, 1)
    with pytest.raises(TypeError, match="no parameter 'widht'"):
        Density(widht=2)
