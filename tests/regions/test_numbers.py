"""Roots, algebraic numbers and polynomials, against SymPy."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from flint import fmpq_poly, fmpz_poly
from hypothesis import given, settings
from hypothesis import strategies as st

from exactpath import InputError
from exactpath.arithmetic.algebraic import Algebraic
from exactpath.arithmetic.polynomials import Polynomial, ratio_of
from exactpath.arithmetic.rationals import from_fmpq
from exactpath.arithmetic.roots import Root, positive_roots, rational_between

X = sympy.Symbol("x")
FACTORS = st.lists(st.integers(-9, 9), min_size=2, max_size=4).filter(any).map(fmpz_poly)


def square_root(n):
    return positive_roots(fmpz_poly([-n, 0, 1]))[0]


@settings(max_examples=40)
@given(FACTORS, FACTORS)
def test_positive_roots_are_those_of_sympy(f, g):
    polynomial = f * g * g
    theirs = sympy.Poly([int(c) for c in polynomial.coeffs()[::-1]], X).sqf_part()
    roots = positive_roots(polynomial)
    assert len(roots) == theirs.count_roots(0) - (theirs(0) == 0)
    assert sorted(set(roots)) == roots
    for root in roots:
        assert theirs.count_roots(*map(from_fmpq, root.narrow(40).bounds)) == 1


def test_rounding_and_simplest_rationals_ignore_earlier_comparisons():
    for bits in (0, 100):
        two, three = square_root(2).narrow(bits), square_root(3).narrow(bits)
        assert from_fmpq(rational_between(two, three)) == Fraction(3, 2)
        assert tuple(map(from_fmpq, two.rounded(4))) == (Fraction(11, 8), Fraction(12, 8))


def test_one_number_in_two_forms_is_equal():
    one = Algebraic(square_root(2), fmpz_poly([2]), fmpz_poly([0, 1]))
    other = Algebraic(square_root(8), fmpz_poly([0, 1]), fmpz_poly([2]))
    assert one == other
    assert len({one, other}) == 1
    assert not one < other
    assert (one.polynomial, float(one)) == ((-2, 0, 1), 2**0.5)
    assert (one.to_sympy() ** 2 - 2).equals(0)
    assert Algebraic(square_root(2), fmpz_poly([0, 0, 1])).rational == 2


def test_close_numbers_are_ordered():
    near = Algebraic(square_root(10**80 + 1))
    assert 10**40 < near < 10**40 + Fraction(1, 10**40)
    assert Algebraic(Root.of(10**40)) < near < Algebraic(square_root(10**80 + 2))


def test_numbers_compare_with_floats_exactly():
    two = Algebraic(square_root(2))
    assert 1.414213562373095 < two < 1.4142135623730951 < float("inf")
    assert float("-inf") < two < float("inf")
    assert Algebraic(Root.of(Fraction(1, 2))) == 0.5
    assert Algebraic(Root.of(Fraction(1, 10))) != 0.1


def test_numbers_compare_with_decimals_and_sympy_rationals():
    tenth, two = Algebraic(Root.of(Fraction(1, 10))), Algebraic(square_root(2))
    for same in (Decimal("0.1"), sympy.Rational(1, 10)):
        assert tenth == same
        assert same <= tenth < two
        assert two > same
    assert two < Decimal("1e400") < Decimal("inf") > two


def test_nothing_is_ordered_with_nan():
    two = Algebraic(square_root(2))
    assert not any([two < math.nan, two <= math.nan, two > math.nan, two >= math.nan])


def test_a_formula_takes_its_limit_or_names_its_pole():
    function = ratio_of([fmpq_poly([-1, 3]), fmpq_poly([1])], fmpq_poly([0, 1]))
    assert function(1, 0) == 3
    with pytest.raises(InputError, match="pole"):
        function(2, 0)


def test_polynomials_print_at_any_size():
    polynomial = Polynomial(((10**5000,), (0, -1)))
    assert str(polynomial) == "-lambda1*lambda2 + 1" + "0" * 5000
    assert polynomial.latex().startswith(r"-\lambda_1 \lambda_2 + 10")
    assert len(repr(polynomial)) < 80


def test_thousands_of_digits_are_right():
    lower, upper = map(from_fmpq, square_root(2).narrow(20_000).bounds)
    assert lower**2 < 2 < upper**2
    assert (upper - lower) * 2**20_000 <= lower
    tiny = positive_roots(fmpz_poly([-2, 0, 10**1000]))[0]
    simplest = from_fmpq(rational_between(Root.of(0), tiny))
    assert simplest == Fraction(1, math.isqrt(10**1000 // 2) + 1)
