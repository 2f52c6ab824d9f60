"""Theorem 4.5: from the logistic loss to the 0-1 loss."""

from fractions import Fraction

from hypothesis import strategies as st

from exactpath import logistic
from exactpath.arithmetic.interval import Interval
from exactpath.claims.checks import (
    Check,
    Claim,
    Observation,
    Run,
    breach,
    data_of,
    each,
    exceeds,
    scaled,
)
from exactpath.claims.findings import Counterexample
from exactpath.claims.statements.boundedness import DIGITS
from exactpath.claims.statements.inputs import PENALTIES, labelled, labelled_range
from exactpath.data.instance import Instance


def unlucky_sample(run: Run, tau: Fraction) -> Observation:
    """The bound holds even on the sample in which every instance is the rare one."""
    X, y, low, high = [[1, 0], [0, Fraction(1, 4)]], [1, 1], Fraction(1, 1000), Fraction(1)
    rows = {"common": ([-1, 1], 1, Fraction(99, 100)), "rare": ([1, 0], -1, Fraction(1, 100))}
    best, chosen = (
        run.certified(logistic.solve(X, y, strength, "l2", DIGITS), label)
        for strength, label in ((low, "low"), (high, "high"))
    )
    losses = [(best.validation_loss([x], [label]), w) for x, label, w in rows.values()]
    errors = sum(
        (chosen.zero_one_loss([x], [label]).lower * w for x, label, w in rows.values()), Fraction(0)
    )
    bound = Interval(
        4 * (sum(loss.lower * w for loss, w in losses) + tau),
        4 * (sum(loss.upper * w for loss, w in losses) + tau),
    )
    X_val, y_val, chances = zip(*rows.values(), strict=True)
    above = breach(
        {"X": X, "y": y, "X_val": X_val, "y_val": y_val, "probabilities": chances}
        | {"lambda_min": low, "lambda_max": high, "tau": tau},
        {"expected 0-1 loss at lambda_max": errors, "4 (loss at lambda_min + tau)": bound},
        "Each row of X_val is one instance's validation set, and the penalty is l2. On a sample "
        "of the rare instance alone, ERM takes lambda_max, which misclassifies both rows.",
    )
    found = above if exceeds(errors, bound) else None
    return Observation("certificate", "one distribution on two instances", 1, found)


def surrogate(run: Run, factor: str) -> Observation:
    """``ln(1 + e^-z)`` is positive and falls, so ``factor`` serves if it does at z = 0."""
    import sympy

    z = sympy.Symbol("z", real=True)
    loss = sympy.log(1 + sympy.exp(-z))
    multiple = {"4": 4, "1 / ln 2": 1 / sympy.log(2), "1": 1}[factor]
    falls = sympy.cancel(loss.diff(z) + 1 / (1 + sympy.exp(z))) == 0
    holds = falls and loss.is_positive and (multiple * loss.subs(z, 0) - 1).is_nonnegative
    found = None if holds else breach({"z": 0}, {}, f"The factor {factor} is too small.")
    return Observation("symbolic", "every real z", 1, found)


def solved_surrogate(run: Run, samples: int, factor: Fraction) -> Observation:
    """At solutions, the 0-1 loss is at most ``factor`` times the logistic loss."""

    def test(drawn: tuple[Instance, Fraction]) -> Counterexample | None:
        instance, strength = drawn
        fit = logistic.solve(instance.X, instance.y, strength, "l2", DIGITS)
        errors = fit.zero_one_loss(instance.X_val, instance.y_val)
        loss = fit.validation_loss(instance.X_val, instance.y_val)
        if not exceeds(errors, scaled(loss, factor)):
            return None
        given = {**data_of(instance), "strength": strength}
        return breach(given, {"0-1 loss": errors, "loss": loss}, "The factor is too small.")

    return run.sampled(st.tuples(labelled(3), PENALTIES), test, samples, labelled_range(3))


def enough_instances(run: Run, share: Fraction = Fraction(1)) -> Observation:
    """That share of the explicit sample size brings Theorem 4.4's excess down to tau."""
    sizes = []

    def test(tau: Fraction) -> Counterexample | None:
        strengths, delta = (Fraction(1, 10), 1), Fraction(1, 20)
        n = logistic.bounds.sample_size(
            tau, entry_bound=1, strengths=strengths, n_features=5, delta=delta
        )
        excess = logistic.bounds.guarantee(
            int(n * share), entry_bound=1, strengths=strengths, n_features=5, delta=delta
        ).excess
        sizes.append(f"{n:,}")
        computed = {"n": int(n * share), "excess": excess}
        return breach({"tau": tau}, computed, "It is above tau.") if excess > tau else None

    scope = "tau = 1, 0.1 and 0.01, for p = 5, R1 = 1, strengths from 0.1 to 1 and delta = 0.05"
    seen = each((Fraction(1, 10**k) for k in range(3)), test, scope)
    return seen.adding(f"The sizes are {'; '.join(sizes)}.")


CLAIMS = (
    Claim(
        id="thm-4.5",
        title="Theorem 4.5",
        recorded="corrected",
        summary="Only with probability 1 - delta, and for l2",
        printed="With enough instances, the strength of least mean logistic loss has an expected "
        "0-1 loss of at most 4 times the least expected logistic loss, plus 4 tau.",
        repair='Add "with probability 1 - delta", and take the l2 penalty. The factor 4 can be '
        "1 / ln 2, and no less.",
        notes=("The l1 case rests on Theorem 4.4, so it is unproved.",),
        argument="In the counterexample, the rare instance's loss grows with the first "
        "coefficient, which falls as the strength rises; that is why ERM takes lambda_max. The "
        "sample has a positive probability however many instances are drawn. The repair follows "
        "from the repaired Theorem 4.4 and the bound on the 0-1 loss at each margin.",
        checks=(
            Check(
                "surely",
                "printed",
                "The bound holds on every sample.",
                unlucky_sample,
                {"tau": Fraction(1, 10)},
                expected="failed",
            ),
            Check(
                "factor",
                "printed",
                "The 0-1 loss at a margin z is at most 4 ln(1 + e^-z).",
                surrogate,
                {"factor": "4"},
            ),
            Check(
                "best-factor",
                "repair",
                "It is at most ln(1 + e^-z) / ln 2, which is 1 at z = 0.",
                surrogate,
                {"factor": "1 / ln 2"},
            ),
            Check(
                "solutions",
                "repair",
                "A solution's 0-1 loss is at most 1.4427 times its logistic loss.",
                solved_surrogate,
                {"samples": 60, "factor": Fraction("1.4427")},
                {"samples": 2000},
            ),
            Check(
                "sizes",
                "repair",
                "The explicit sample size brings the repaired Theorem 4.4's excess down to tau.",
                enough_instances,
            ),
        ),
    ),
)
