import keybench
import numpy as np
import pytest


def test_features_are_copies():
    rows = np.array([[1.0, 2.0], [3.0, 4.0]])
    attempts = keybench.Attempts(rows, feature_names=["a", "b"])
    attempts.features[:] = 0
    assert rows.tolist() == [[1, 2], [3, 4]]
    assert attempts.feature_names == ("a", "b")


@pytest.mark.parametrize("index", [[1, 2], slice(1, None), np.array([False, True, True])])
def test_indexing_keeps_labels_and_keystrokes(index):
    typed = [keybench.Keystrokes("ab", [0, 100], [hold, 150]) for hold in (10, 20, 130)]
    part = keybench.Background([[1], [2], [3]], typist=[5, 6, 7], keystrokes=typed)[index]
    assert part.features.tolist() == [[2], [3]]
    assert part.typist.tolist() == [6, 7]
    assert [k.flight.tolist() for k in part.keystrokes] == [[80], [-30]]


def test_generators_follow_content_and_seed():
    def draws(rows, seed):
        return [one.rngs[0].random() for one in keybench.Attempts(rows, seed=seed)]

    assert draws([[1], [2]], 1) == draws([[2], [1]], 1)[::-1]
    assert len({*draws([[1], [2]], 1), *draws([[1], [2]], 2)}) == 4


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="a row for each attempt"):
        keybench.Attempts([1, 2])
    with pytest.raises(ValueError, match="one name for each column"):
        keybench.Attempts([[1, 2]], feature_names=["a"])
    with pytest.raises(ValueError, match="no keystrokes"):
        _ = keybench.Attempts([[1]]).keystrokes
