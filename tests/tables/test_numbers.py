"""Vectors and matrices as other languages write them."""

import io
import math
from fractions import Fraction as F

import pytest

from exactpath import InputError
from exactpath.data.tables import read_numbers

NAMES = ("(Intercept)", "age", "bmi")


def numbers(text, **options):
    return read_numbers(io.StringIO(text), **options)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0.5\n0\n-1e-5\n", None),
        ("0.5,0,-1e-5", None),
        ("array([ 5.e-01,  0.e+00,\n       -1.e-05])", None),
        ("[ 5.e-01  0.e+00 -1.e-05]", None),
        ("b = [0.5; 0; -1e-5];", None),
        ("c(0.5, 0, -1e-05)", None),
        ("[1]  5e-01  0e+00\n[3] -1e-05\n", None),
        (",0\n0,0.5\n1,0.0\n2,-1e-05\n", None),
        ('"","x"\n"(Intercept)",0.5\n"age",0\n"bmi",-1e-05\n', NAMES),
        ("(Intercept)         age         bmi \n      5e-01       0e+00      -1e-05 \n", NAMES),
        (
            '3 x 1 sparse Matrix of class "dgCMatrix"\n                s0\n'
            "(Intercept)  5e-01\nage          .    \nbmi         -1e-05\n",
            NAMES,
        ),
    ],
)
def test_vectors(text, names):
    matrix = numbers(text)
    assert (matrix.vector, matrix.names) == ((F(1, 2), 0, F(-1, 100000)), names)


@pytest.mark.parametrize(
    "text", ["1,2\n3,4", "[1 2; 3 4]", "[[1, 2],\n [3, 4]]", "[[1 2]\n [3 4]]"]
)
def test_matrices(text):
    matrix = numbers(text)
    assert matrix.rows == ((1, 2), (3, 4))
    with pytest.raises(InputError, match="2 x 2 matrix"):
        _ = matrix.vector


def test_non_finite_entries_only_on_request():
    first, second, third = numbers("NaN\n-Inf\n1\n", non_finite=True).vector
    assert (math.isnan(first), second, third) == (True, -math.inf, 1)
    with pytest.raises(InputError, match="row 1, column 1"):
        numbers("NaN\n-Inf\n1\n")


@pytest.mark.parametrize("text", ["O.5\n1\n2\n", "1.O\n1\n2\n", "[1,,3]", "1,,3", "[1] 1 2\n[4] 3"])
def test_no_entry_is_lost_in_silence(text):
    with pytest.raises(InputError, match="row"):
        numbers(text)


@pytest.mark.parametrize("top", ["", '"x"\n'])
def test_a_stated_decimal_comma_does_not_split_a_column(top):
    assert numbers(top + "3,5\n1,5\n", decimal="comma").rows == ((F(7, 2),), (F(3, 2),))


def test_a_lone_name_is_said():
    assert "took row 1 for the header" in numbers("x\n1\n2\n").notices[0]
