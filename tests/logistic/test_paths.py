"""The four approximate paths, their error study and their proved bounds."""

from fractions import Fraction
from itertools import pairwise

import pytest

import exactpath as ep
from exactpath.logistic import approximate_path, error_study, solve
from tests.logistic.reference import derivatives, distance, holds, loss, minimiser, mp, real, sample

FORMS = [("l2", "appendix"), ("l2", "printed"), ("l1", "repaired"), ("l1", "reconstructed")]
THIRD = Fraction(1, 3)
PARALLEL = [["17/16", "9/8"], ["-1/160", "-1/40"]]  # the features trade places near 0.079


@pytest.mark.parametrize("form", ["appendix", "printed"])
def test_algorithm_2_takes_the_papers_step(form):
    X, y = sample(1)
    path = approximate_path(X, y, ("0.1", "0.35"), "0.1", form=form)
    assert [cell.upper for cell in path.cells] == [Fraction(k, 100) for k in (20, 30, 35)]
    point = mp.matrix(minimiser(X, y, "0.1"))
    for cell in path.cells:
        gradient, hessian = derivatives(X, y, list(point))
        inverse = (hessian + 2 * real(cell.upper) * mp.eye(3)) ** -1
        inside = (cell.lower + 2 * cell.upper) / 3
        strength = real(inside if form == "appendix" else cell.upper)
        assert (
            distance(path.at(inside), point - inverse * (gradient + 2 * strength * point)) < 1e-19
        )
        point -= inverse * (gradient + 2 * real(cell.upper) * point)
        assert distance(path.at(cell.upper), point) < 1e-19


def test_algorithm_1_takes_the_papers_step_and_drops_at_the_grid():
    path = approximate_path([[1]], [1], (THIRD, 1), "1/8", "l1", form="reconstructed")
    # At ln 2 the gradient is -1/3 and the second derivative 2/9.
    assert distance(path.at("0.4"), [mp.ln2 - (real("0.4") - real(THIRD)) * 9 / 2]) < 1e-19
    assert path.at("0.55")[0] < 0
    assert path.events == (THIRD + Fraction(1, 4),)
    assert path.at(1) == (0,)


@pytest.mark.parametrize("form", ["repaired", "reconstructed"])
def test_features_also_enter_as_the_strength_rises(form):
    ends = "0.07", "0.09"
    path = approximate_path(PARALLEL, [1, 1], ends, "0.0002", "l1", form=form)
    supports = [solve(PARALLEL, [1, 1], strength, "l1").support for strength in ends]
    assert [path.cells[0].support, path.cells[-1].support] == supports == [(0,), (1,)]


def test_only_the_repair_survives_two_events_in_one_step():
    arguments = PARALLEL, [1, 1], ("0.07", "0.2"), "0.01", "l1"
    assert approximate_path(*arguments, form="reconstructed").diverged
    assert not approximate_path(*arguments).diverged


@pytest.mark.parametrize(("penalty", "form"), FORMS)
def test_cells_tile_the_range_and_expose_their_formulas(penalty, form):
    path = approximate_path(*sample(2), ("0.05", 1), "0.3", penalty, form=form, relative=True)
    assert (path.cells[0].lower, path.cells[-1].upper) == (Fraction(1, 20), 1)
    assert all(a.lower < a.upper == b.lower for a, b in pairwise(path.cells))
    assert (len(path.cells) > path.cells[-1].index + 1) == (form == "repaired")
    cell = path.cells[1]
    assert path.cell_at(cell.upper) is cell
    assert tuple(f.subs("strength", cell.upper) for f in cell.formulas) == path.at(cell.upper)


@pytest.mark.parametrize(("penalty", "form"), FORMS)
def test_the_fitted_orders(penalty, form):
    steps = [Fraction(1, 2**k) for k in range(4, 9)]
    study = error_study(
        [[1]], [1], (THIRD, Fraction(7, 12)), steps, penalty, form=form, X_val=[[1]], y_val=[1]
    )
    expected = 2 if form in ("appendix", "repaired") else 1
    assert (study.order, study.loss_order) == pytest.approx((expected, expected), abs=0.1)
    for rung in study.rungs:
        if penalty == "l1":
            assert rung.proved_error is rung.proved_loss_error is None
        else:
            assert rung.sampled_error.upper < rung.proved_error < 4 * rung.sampled_error.upper
            assert rung.sampled_loss_error.upper < rung.proved_loss_error


def test_the_defaults_are_of_order_two():
    forms = [approximate_path([[1]], [1], (1, 2), 1, penalty).form for penalty in ("l2", "l1")]
    assert forms == ["appendix", "repaired"]


def test_sampled_errors_agree_with_mpmath():
    (X, y), (X_val, y_val), ends = sample(3), sample(4), ("0.1", "0.3")
    study = error_study(X, y, ends, ["0.1"], X_val=X_val, y_val=y_val)
    path, errors, gaps = approximate_path(X, y, ends, "0.1"), {}, []
    for strength in (Fraction(k, 20) for k in range(3, 7)):
        point, truth = path.at(strength), minimiser(X, y, strength)
        errors[strength], ours = distance(point, truth), loss(X_val, y_val, [*map(real, point)])
        assert holds(path.validation_loss(strength, X_val, y_val), ours)
        gaps.append(abs(ours - loss(X_val, y_val, truth)))
    (rung,) = study.rungs
    assert holds(rung.sampled_error, errors[rung.worst_strength])
    assert holds(rung.sampled_error, max(errors.values()))
    assert holds(rung.sampled_loss_error, max(gaps))
    assert (rung.n_points, study.order) == (4, None)


@pytest.mark.parametrize("form", ["appendix", "printed"])
@pytest.mark.parametrize(("scale", "step"), [(1, "0.02"), (1, 1), (30, "0.1")])
def test_each_cells_bound_exceeds_the_gradient_all_along_it(form, scale, step):
    X, y = sample(5, 5, 2)
    X = [[scale * x for x in row] for row in X]
    path = approximate_path(X, y, ("0.05", 50 * Fraction(step) / 10), step, form=form)
    for cell, bound in zip(path.cells, path.error_bounds(), strict=True):
        for k in range(9):
            strength = cell.lower + (cell.upper - cell.lower) * k / 8
            point = mp.matrix([*map(real, cell.at(strength))])
            gradient = derivatives(X, y, list(point))[0] + 2 * real(strength) * point
            assert mp.norm(gradient) / (2 * real(strength)) <= real(bound)


@pytest.mark.parametrize("form", ["repaired", "reconstructed"])
def test_duplicate_columns_leave_the_fit_alone_and_give_no_order(form):
    arguments = [1], (THIRD, "0.6"), "1/16", "l1"
    single, twin = (approximate_path(X, *arguments, form=form) for X in ([[1]], [[1, 1]]))
    for strength in ("0.35", "0.45", "0.6"):
        assert abs(sum(twin.at(strength)) - single.at(strength)[0]) < 1e-15
    assert error_study([[1, 1]], [1], (THIRD, "0.4"), [1, 0.1, 0.05], "l1", form=form).order is None


def test_duplicate_columns_share_their_coefficient_and_add_no_events():
    single, twin = (
        approximate_path(X, [1], ("0.1", "0.6"), "0.1", "l1") for X in ([[1]], [[1, -1]])
    )
    assert len(twin.cells) == len(single.cells)
    assert twin.events == pytest.approx(single.events, abs=1e-15)
    (whole,) = single.at("0.25")
    assert twin.at("0.25") == pytest.approx((whole / 2, -whole / 2), abs=1e-15)


def test_breaking_a_tie_leaves_a_huge_margin_huge():
    # The second row ties the features, and the first must keep its margin.
    X, y = [[0, 10**20], [1, 1]], [1, 1]
    path = approximate_path(X, y, ("0.1", "0.2"), "0.01", "l1")
    assert path.validation_loss("0.15", X[:1], [1]).upper < 1e-15
    assert float(sum(path.at("0.15"))) == pytest.approx(float(mp.log(mp.mpf(7) / 3)), abs=0.01)


def test_progress_counts_the_cells():
    calls = []
    approximate_path([[1]], [1], (1, 2), "1/2", progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: approximate_path([[1]], [1], (0, 1), 1), "must be positive"),
        (lambda: approximate_path([[1]], [1], (1, 1), 1), "single point"),
        (lambda: approximate_path([[1]], [1], (1, 2), 0), "step must be positive"),
        (lambda: approximate_path([[1]], [1], (1, 2), "1e-999"), "limit"),
        (lambda: approximate_path([[1]], [1], (1, 2), "1e-999", relative=True), "limit"),
        (lambda: approximate_path([[1]], [1], (1, 2), 1, form="repaired"), "'appendix' or"),
        (lambda: approximate_path([[1]], [1], (1, 2), 1).at(3), "outside the path"),
        (lambda: approximate_path([[1]], [1], (1, 2), 1, "l1").error_bounds(), "needs the l2"),
        (lambda: error_study([[1]], [1], (1, 2), []), "give from 1"),
        (lambda: error_study([[1]], [1], (1, 2), [1], X_val=[[1]]), "both X_val and y_val"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ep.InputError, match=message):
        call()
