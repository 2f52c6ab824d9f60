"""The flags that every command with a TABLE shares."""

from tests.support import run, run_json

CLEAN = "a,b,y\n1,0.5,3\n2,-1,1\n0,4,2.5\n"


def test_standard_input_and_flags_give_the_clean_result(tmp_path):
    path = tmp_path / "saved.csv"
    text = "Trial\r\nz;note;a;b\r\n3;ok;1;0,5\r\n1;ok;2;-1\r\n?;lost;0;0\r\n2,5;ok;0;4\r\n"
    path.write_bytes(text.encode("utf-16"))
    flags = ["--target", "z", "--features", "a,b", "--skip-rows", "5"]
    knots = run_json("path", "-", stdin=CLEAN)["knots"]
    assert knots[0] == "21/2"  # b'y
    assert run_json("path", path, *flags)["knots"] == knots
    assert "skipped row 1" in run("path", path, *flags).stderr


def test_a_fault_exits_with_2_and_prints_no_result():
    result = run("path", "-", stdin=CLEAN.replace("-1", "NA"), status=2)
    assert "standard input, row 3, column 2 ('b')" in result.stderr
    assert not result.stdout
