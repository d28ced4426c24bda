import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from boltzlab.mt import variety


def test_variety_agrees_with_linear_regression():
    X = np.random.default_rng(0).exponential(size=(1000, 4))
    H = np.tanh(X[:, :2] - X[:, 2:])
    expected = H.std(axis=0).mean(), LinearRegression().fit(X, H).score(X, H)
    assert variety(H, X) == pytest.approx(expected)
    assert variety(np.ones((1000, 2)), X) == (0, 1)
    with pytest.raises(ValueError, match="a row"):
        variety(H[1:], X)
