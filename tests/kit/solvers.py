"""Solvers for the tests: a right one, scikit-learn's, and some with planted bugs."""

import numpy as np
from sklearn.linear_model import lars_path

import exactpath as ep


def rounded(X, y, lambda1, lambda2=0):
    return np.array(ep.solve(X, y, lambda1, lambda2).coef, float)


def lars(X, y, lambda1):
    return lars_path(X, y, method="lasso", alpha_min=lambda1 / len(y))[2][:, -1]


def averages_the_loss(X, y, lambda1):
    return rounded(X, y, lambda1 * len(y))


def penalty_slightly_off(X, y, lambda1):
    return rounded(X, y, lambda1 * 1.001)


def hidden_ridge(X, y, lambda1):
    return rounded(X, y, lambda1, 1e-3)


def never_negative(X, y, lambda1):
    return np.maximum(rounded(X, y, lambda1), 0)


def drops_small_coefficients(X, y, lambda1):
    coef = rounded(X, y, lambda1)
    return coef * (abs(coef) > 1e-7)


def divides_by_zero(X, y, lambda1):
    return rounded(X, y, lambda1) * abs(X).sum(axis=0) / abs(X).sum(axis=0)


def inverts_the_active_set(X, y, lambda1):
    coef = rounded(X, y, lambda1)
    active = X[:, coef != 0]
    np.linalg.inv(active.T @ active)
    return coef


def truncates_wide_data(X, y, lambda1):
    return rounded(X, y, lambda1)[: len(y)]


def wrong_for_a_large_penalty(X, y, lambda1):
    return X.T @ y if lambda1 > 2 * abs(X.T @ y).max() else rounded(X, y, lambda1)


def one_sweep(X, y, lambda1):
    coef = np.zeros(X.shape[1])
    for j, column in enumerate(X.T):
        pull = column @ (y - X @ coef)
        if abs(pull) > lambda1:
            coef[j] = (pull - np.sign(pull) * lambda1) / (column @ column)
    return coef


PLANTED = [
    averages_the_loss,
    penalty_slightly_off,
    hidden_ridge,
    never_negative,
    drops_small_coefficients,
    divides_by_zero,
    inverts_the_active_set,
    truncates_wide_data,
    wrong_for_a_large_penalty,
    one_sweep,
]
