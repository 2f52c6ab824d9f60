"""The checker's own polynomial arithmetic, against FLINT's."""

from fractions import Fraction

from flint import fmpz_poly
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from exactpath.arithmetic import roots as flint_roots
from exactpath.arithmetic.rationals import from_fmpq
from proofs_check.polynomials import coprime, product, quotient, trimmed
from proofs_check.roots import Root, positive_between

FACTORS = st.lists(st.integers(-6, 6), min_size=1, max_size=4).map(trimmed).filter(bool)


def plain(root):
    bounds = map(from_fmpq, root.rounded(12))
    return Root(tuple(map(int, root.polynomial.coeffs())), *bounds)


@settings(max_examples=100)
@given(FACTORS, FACTORS, FACTORS, st.data())
def test_signs_at_and_between_roots(f, g, h, data):
    polynomial = product(f, product(g, g))
    theirs = fmpz_poly(list(polynomial))
    inner = flint_roots.positive_roots(theirs * fmpz_poly(list(h)))
    ends = [flint_roots.Root.of(0), *inner, None]
    i = data.draw(st.integers(0, len(ends) - 2))
    j = data.draw(st.integers(i + 1, len(ends) - 1))
    start, end = plain(ends[i]), ends[j] and plain(ends[j])
    assume(end is None or start.upper < end.lower)
    inside = theirs(flint_roots.rational_between(ends[i], ends[i + 1])) > 0
    expected = inside and not any(root.is_root_of(theirs) for root in ends[i + 1 : j])
    assert positive_between(polynomial, start, end) == expected
    assert start.sign_of(polynomial) == ends[i].sign_of(theirs)


@settings(max_examples=60)
@given(FACTORS, FACTORS, FACTORS)
def test_common_factors_are_found(f, g, h):
    assert quotient(product(f, h), h) == f
    assert coprime(f, g) == (fmpz_poly(list(f)).gcd(fmpz_poly(list(g))).degree() == 0)
    assert len(h) == 1 or not coprime(product(f, h), product(g, h))


def test_three_roots_are_not_isolated():
    assert not Root((-6, 11, -6, 1), Fraction(1, 2), Fraction(4)).is_isolated()
    assert Root((-6, 11, -6, 1), Fraction(1, 2), Fraction(3, 2)).is_isolated()
