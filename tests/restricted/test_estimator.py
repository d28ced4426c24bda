"""scikit-learn's conventions, and the ways in which RBM code commonly lets its users down.

Wrong ranges, short batches and interruptions are in test_training.py, overflow and the scale of
scores in test_model.py, and unscaled or constant columns in test_units.py.
"""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator

import boltzlab as bl

COINS = np.random.default_rng(0).random((100, 40)) < 0.3


def test_gaussian_units_pass_every_estimator_check():
    check_estimator(bl.RBM(3, visible=bl.units.Gaussian(), n_epochs=2), on_skip=None)


def test_binary_units_fail_only_the_checks_that_feed_them_data_outside_0_to_1():
    for result in check_estimator(bl.RBM(3, n_epochs=2), on_fail=None, on_skip=None):
        if result["status"] == "failed":
            error = result["exception"]
            assert "Units are 0 or 1" in f"{error} {error.__cause__}", result["check_name"]


def test_very_sparse_input_gives_features_that_tell_rows_apart():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=600)
    chances = np.where(np.arange(1000) // 20 == labels[:, None], 0.2, 0.001)
    X = sparse.csr_array(rng.random(chances.shape) < chances)  # 0.5% of the entries are on
    H = bl.RBM(16, random_state=0).fit(X).transform(X)
    assert 0.1 < H.mean() < 0.9
    assert LogisticRegression().fit(H, labels).score(H, labels) > 0.95


def test_a_score_is_the_same_at_every_call_and_in_any_company(no_enumeration):
    no_enumeration()
    rbm = bl.RBM(4, n_epochs=2, random_state=0).fit(COINS)
    np.testing.assert_allclose(rbm.score_samples(COINS)[:3], rbm.score_samples(COINS[:3]))


@pytest.mark.parametrize("method", ["pcd", "jumping", "tempered"])
def test_partial_fit_keeps_its_chains_and_momentum_even_through_a_file(method, tmp_path):
    rbm = bl.RBM(32, method=method, momentum=0.5, random_state=0).partial_fit(COINS)
    bl.save(rbm, tmp_path / "rbm.npz")
    forgetful = bl.RBM.from_weights(
        rbm.weights_, rbm.visible_bias_, rbm.hidden_bias_, method=method, random_state=0
    )
    expected = rbm.partial_fit(COINS).weights_
    np.testing.assert_array_equal(
        bl.load(tmp_path / "rbm.npz").partial_fit(COINS).weights_, expected
    )
    assert not np.allclose(forgetful.partial_fit(COINS).weights_, expected)


def test_a_seed_repeats_a_run_in_a_new_process():
    code = "bl.RBM(32, n_epochs=2, random_state=1).fit(np.eye(80)).sample(2, n_steps=4).tolist()"
    command = [sys.executable, "-c", f"import boltzlab as bl, numpy as np; print({code})"]
    there = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert there.strip() == str(eval(code))


@pytest.mark.parametrize("visible", [bl.units.Binary(), bl.units.Counts(), bl.units.Gaussian()])
@pytest.mark.parametrize(
    "form, n_copies",
    [(np.float32, 0), (np.float64, 0), (np.uint8, 1), (sparse.csr_array, 0)],
)
def test_training_holds_at_most_one_float32_copy(visible, form, n_copies):
    X = form(np.random.default_rng(0).random((20_000, 100)) < 0.01)
    rbm = bl.RBM(4, visible=visible, method="cd", n_epochs=1, batch_size=200, random_state=0)
    clone(rbm).fit(X[:200])  # compiling takes memory too
    tracemalloc.start()
    try:
        rbm.fit(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < (n_copies + 0.5) * 4 * np.prod(X.shape)
