import keybench
import numpy as np
import pytest
from keybench import _embedding


class Doubled(keybench.Embedding):
    embed_batch = 7

    def __init__(self):
        self.batches = []

    def embed(self, attempts):
        self.batches.append(attempts.features[:, 0].tolist())
        return 2 * attempts.features


def table(numbers):
    return keybench.Attempts(np.reshape(numbers, (-1, 1)))._table


@pytest.mark.parametrize("room", [3, 1000])
def test_the_cache_is_right_at_any_size_and_embeds_once_if_it_has_room(monkeypatch, room):
    monkeypatch.setattr(_embedding, "CACHE_BYTES", room * (_embedding.ENTRY_BYTES + 8))
    method, rng = Doubled(), np.random.default_rng(1)
    embedder = _embedding.Embedder(method, 0)
    for count in [5, 0, *rng.integers(1, 60, 30)]:
        numbers = rng.integers(0, 200, count)
        embeddings = embedder.embed(table(numbers))
        assert embeddings.tolist() == [[2 * n] for n in numbers]
        embeddings[:] = 0
        assert len(embedder.kept) <= room
    embedded = [n for batch in method.batches for n in batch]
    assert max(map(len, method.batches)) == 7
    assert (len(embedded) == len(set(embedded))) == (room == 1000)


def test_attempts_with_equal_features_differ_by_their_keystrokes():
    class Lasts(keybench.Embedding):
        def embed(self, attempts):
            return [ord(k.keys[1]) + k.press[1] + k.release[1] + k.channels["x"][1] for k in attempts.keystrokes]

    variants = [("ab", 1, 2, 3), ("ac", 1, 2, 3), ("ab", 3, 2, 3), ("ab", 1, 5, 3), ("ab", 1, 2, 7)]
    typed = [keybench.Keystrokes(keys, [0, p], [1, r], {"x": [0, x]}) for keys, p, r, x in variants]
    embeddings = _embedding.Embedder(Lasts(), 0).embed(keybench.Attempts(keystrokes=typed)._table)
    assert embeddings.tolist() == [[104], [105], [106], [107], [108]]


@pytest.mark.parametrize("shape", [(1,), (31,), (4, 3)])
def test_the_default_score_is_the_negated_mean_distance(shape):
    rng, method = np.random.default_rng(2), Doubled()
    own, probes = (1e6 + rng.normal(size=(count, *shape)) for count in (40, 4000))
    want = -np.linalg.norm((probes[:, None] - own).reshape(4000, 40, -1), axis=2).mean(axis=1)
    np.testing.assert_allclose(method.score(method.enroll(own), probes), want, rtol=1e-9)
    np.testing.assert_allclose(method.score(own[0], probes), method.score(own[:1], probes))


def test_nan_refuses_an_attempt():
    method = Doubled()
    template = method.enroll([[0, 0], [np.nan, 1]])
    np.testing.assert_array_equal(method.score(template, [[3, 4], [1, np.nan]]), [-5, np.nan])
    with pytest.raises(keybench.CannotEnroll):
        method.enroll([[np.nan, 1]])


@pytest.mark.parametrize(
    ("embed", "message"),
    [
        (lambda attempts: None, "returned None"),
        (lambda attempts: np.zeros((3, 2)), r"the shape \(3, 2\), not a row for each of 7"),
        (lambda attempts: np.eye(len(attempts)), "all must have one shape"),
    ],
)
def test_wrong_results_are_named(embed, message):
    method = Doubled()
    method.embed = embed
    with pytest.raises(ValueError, match=message):
        _embedding.Embedder(method, 0).embed(table(range(9)))
