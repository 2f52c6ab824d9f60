"""Theorem 3.5's shattering, confirmed by solving each instance afresh."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

import exactpath as ep
from tests.oracle import is_optimal


@pytest.mark.parametrize("elastic_net", [False, True])
@pytest.mark.parametrize("p", [1, 2, 3, 5])
def test_every_subset_is_reached_with_positive_witnesses(p, elastic_net):
    bound = ep.shatter(p, elastic_net=elastic_net)
    assert (bound.lambda2 > 0) == elastic_net
    assert min(bound.thresholds) > 0
    subsets = list(bound.subsets())
    assert sorted(subset.above for subset in subsets) == list(product((0, 1), repeat=p))
    assert subsets == sorted(subsets, key=lambda subset: -subset.lambda1)
    for subset in subsets:
        assert is_optimal(bound.X, bound.y, subset.coef, subset.lambda1, bound.lambda2)
        losses = tuple(instance.loss(subset.coef) for instance in bound.instances)
        assert losses == subset.losses
        assert subset.above == tuple(map(lambda h, r: int(h >= r), losses, bound.thresholds))


def test_workers_do_not_change_the_result():
    with ThreadPoolExecutor(2) as pool:
        assert ep.shatter(10, executor=pool) == ep.shatter(10)


@pytest.mark.parametrize("p", [0, 25, 2.5, "3", True])
def test_p_is_a_whole_number_within_the_limit(p):
    with pytest.raises(ep.InputError, match=r"^p "):
        ep.shatter(p)
