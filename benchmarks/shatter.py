"""Theorem 3.5's shattering with its certificate, and checking that certificate."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Row, duration, in_process, ratio_row
from benchmarks.paths import lars_step

_BUILD = "import exactpath as ep\nep.certify(ep.shatter({}), {!r})"
_CHECK = "import proofs_check\nproofs_check.check({!r})"


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        file = str(Path(folder) / "shattering.jsonl.gz")
        for work, code in [
            ("`shatter 16` with its gzipped certificate: a subset", _BUILD.format(16, file)),
            ("Checking that certificate: a subset", _CHECK.format(file)),
        ]:
            yield ratio_row(work, in_process(code)[0] / 2**16, lars_step(16), "a step", 2)
        for work, code in [
            ("`shatter 20` with its certificate", _BUILD.format(20, file)),
            ("Checking that certificate", _CHECK.format(file)),
        ]:
            elapsed, peak = in_process(code)
            yield Row(work, f"{peak:.0f} MB, in {duration(elapsed)}", "under 500 MB", peak < 500)
