"""Choosing the target and features, and matching them between files."""

import pytest

from exactpath import InputError
from exactpath.data.tables import match_features
from tests.tables.reading import read, refusal, rows, said

TEXT = "age,Y,bmi,bp\n1,2,3,4\n5,6,7,8\n"


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ({}, [1, 3, 4, 2]),
        ({"target": "BP"}, [1, 2, 3, 4]),
        ({"target": "1"}, [2, 3, 4, 1]),
        ({"target": 0}, [2, 3, 4, 1]),
        ({"target": -1, "features": [2, "age"]}, [3, 1, 4]),
        ({"features": "bp, age"}, [4, 1, 2]),
        ({"features": "3-4"}, [3, 4, 2]),
    ],
)
def test_choices(options, first):
    assert rows(read(TEXT, **options))[0] == first


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "weight"}, "its columns are 'age', 'Y', 'bmi', 'bp'"),
        ({"target": "5"}, "no column '5'"),
        ({"target": "1-2"}, "one column"),
        ({"features": "age,y"}, "is the target"),
        ({"features": "age,1"}, "twice"),
    ],
)
def test_bad_choices(options, message):
    assert message in refusal(TEXT, **options)


def test_assumptions_are_said():
    assert "the target is the last, column 2 ('b')" in said(read("a,b\n1,2\n"))
    assert "column 1 counts the rows" in said(read("0,5,1\n1,3,1\n2,8,0\n3,1,4\n"))


def test_unused_columns_may_hold_anything():
    assert rows(read("note,a,y\nfine,1,2\n,3,4\n", features="a")) == [[1, 2], [3, 4]]


def test_labels():
    table = read("a,b,kind\n1,2,oak\n3,4,elm\n5,6,oak\n", labels=True)
    assert (table.labels, table.y) == (("oak", "elm", "oak"), (1, 0, 1))
    assert "row 3, column 2 ('y')" in refusal("a,y\n1,oak\n2,NA\n", labels=True)


def test_matching_features():
    training = read("a,b,y\n1,2,3\n")
    assert rows(match_features(training, read("y,b,a\n6,5,4\n"))) == [[4, 5, 6]]
    assert rows(match_features(training, read("Y,B,A\n6,5,4\n"))) == [[4, 5, 6]]
    assert rows(match_features(read("a,A,y\n1,2,3"), read("A,a,y\n5,4,6"))) == [[4, 5, 6]]
    assert match_features(training, read("4,5,6\n")).names == ("a", "b")
    for text, message in [("a,c,y\n1,2,3", "lacks"), ("a,b,z\n1,2,3", "target"), ("4,5", "has 2")]:
        with pytest.raises(InputError, match=message):
            match_features(training, read(text))
