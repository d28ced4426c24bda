import numpy as np
import pytest
from scipy.special import logsumexp, softmax

import boltzlab as bl
from boltzlab.restricted.jumps import Landmarks


def clusters(shares, n_visible, noise, seed):
    """Noisy copies of random patterns, and the mean log probability of the rule that made them."""
    rng = np.random.default_rng(seed)
    patterns = rng.random((len(shares), n_visible)) < 0.5
    which, flips = rng.choice(len(shares), 1500, p=shares), rng.random((1500, n_visible)) < noise
    log_p = np.log(shares)[which] + np.log(np.where(flips, noise, 1 - noise)).sum(axis=1)
    X = (patterns[which] ^ flips).astype(float)
    return patterns, X[:1000], X[1000:], log_p[1000:].mean()


def test_jumps_alone_sample_the_model_and_not_the_landmarks(random_rbm):
    layers, rng, states = random_rbm(4, 3).to_layers(), np.random.default_rng(0), bl.exact.states(3)
    landmarks, h = Landmarks(layers, np.eye(4)[:2]), np.zeros((20_000, 3))
    for _ in range(100):
        landmarks.jump(h, rng)
    shares = (h[:, None] == states).all(axis=2).mean(axis=0)
    np.testing.assert_allclose(shares, softmax(layers.log_marginal(states)), atol=0.015)


def test_the_weights_average_to_the_partition_function(random_rbm):
    rbm = random_rbm(4, 3)
    landmarks = Landmarks(rbm.to_layers(), bl.exact.states(4).astype(float))
    log_w = landmarks.log_weights(landmarks.draw(50_000, np.random.default_rng(0)))
    estimate = logsumexp(log_w) - np.log(len(log_w))
    assert estimate == pytest.approx(rbm.log_partition().value, abs=0.03)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shares, n_visible", [([0.6, 0.3, 0.1], 100), ([0.5, 0.5], 400)])
def test_defaults_learn_score_and_sample_clusters_that_lie_far_apart(shares, n_visible, seed):
    patterns, train, test, best = clusters(shares, n_visible, 0.03, seed)
    rbm = bl.RBM(random_state=seed).fit(train)
    assert best - 2 < -rbm.free_energy(test).mean() - rbm.log_partition(n_steps=300).value < best
    nearest = abs(rbm.sample(200, n_steps=400)[:, None] - patterns).sum(axis=2).argmin(axis=1)
    np.testing.assert_allclose(np.bincount(nearest, minlength=len(shares)) / 200, shares, atol=0.15)


def test_plain_chains_misjudge_such_clusters():
    _, train, test, best = clusters([0.5, 0.5], 400, 0.03, seed=0)
    assert bl.RBM(12, method="pcd", random_state=0).fit(train).score(test) < best - 10
    assert bl.RBM(12, method="jumping", random_state=0).fit(train).score(test) > best - 2


def test_longer_chains_at_the_end_make_a_better_model_of_digits(monkeypatch):
    digits = bl.data.digits(binary=True)

    def score():
        rbm = bl.RBM(random_state=0).fit(digits.train)
        return -rbm.free_energy(digits.test).mean() - rbm.log_partition(None, 30, 1500).value

    settled = score()
    monkeypatch.setattr("boltzlab.restricted.training.SETTLING_K", 1)
    assert settled > score() + 0.5
