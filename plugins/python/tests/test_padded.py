import pickle

import keybench
import numpy as np
import pytest


def random_keystrokes(rng):
    n = rng.integers(2, 12)
    press = np.append(0, rng.uniform(1, 300, n - 1).cumsum())
    channels = {"pressure": rng.uniform(size=n)} if rng.random() < 0.7 else {}
    keys = rng.choice(["a", "b", "space", "shift", "é", "f1"], n)
    return keybench.Keystrokes(keys, press, press + rng.uniform(1, 200, n), channels)


@pytest.mark.parametrize("n", [1, 6, 20])
def test_padded_agrees_with_a_loop_over_the_keystrokes(n):
    rng = np.random.default_rng(n)
    typed = [random_keystrokes(rng) for _ in range(40)]
    rows = rng.integers(0, 40, 30)
    attempts = keybench.Attempts(keystrokes=typed)[rows]
    for given in attempts, pickle.loads(pickle.dumps(attempts)):
        keys, values, mask = given.padded(n, ["pressure"])
        assert (keys.dtype, values.dtype, mask.dtype, values.shape) == (np.int64, np.float32, bool, (30, n, 4))
        for i, k in enumerate(typed[row] for row in rows):
            count = min(n, len(k))
            pressure = k.channels.get("pressure", np.zeros(len(k)))
            want = np.column_stack([k.hold, np.append(0, k.press_to_press), np.append(0, k.flight), pressure])
            assert mask[i].tolist() == [True] * count + [False] * (n - count)
            assert keys[i, :count].tolist() == [keybench.key_code(key) for key in k.keys[:n]]
            np.testing.assert_allclose(values[i, :count], want[:n], rtol=1e-6)
            assert given.keystrokes[i].channels.keys() == k.channels.keys()
        assert not keys[~mask].any() and not values[~mask].any()
    assert attempts[:0].padded(n).values.shape == (0, n, 3)


def test_key_codes_never_change():
    names = ["a", "1", "space", "backspace", "shift", "f1", "é"]
    assert [keybench.key_code(name) for name in names] == [97, 49, 32, 8, 16, 228, 190]


def test_keystrokes_alone_make_a_background():
    typed = [keybench.Keystrokes("ab", [0, 100], [hold, 150]) for hold in (10, 20)]
    background = keybench.Background(keystrokes=typed, typist=[3, 4])[1:]
    assert (background.typist.tolist(), background.padded(2).values[0, 0, 0]) == ([4], 20)
    with pytest.raises(ValueError, match="keystrokes alone"):
        _ = background.features
    with pytest.raises(ValueError, match="no channel 'size'"):
        background.padded(2, ["size"])
    with pytest.raises(ValueError, match="for each key"):
        keybench.Attempts(keystrokes=[keybench.Keystrokes("ab", [0], [1, 2])]).padded(2)
