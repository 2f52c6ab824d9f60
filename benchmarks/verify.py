"""`exactpath verify` at the default level, as the README runs it and in one process."""

import resource
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.measure import Row, duration


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _timed(*flags: str) -> tuple[float, str]:
    command = [sys.executable, "-m", "exactpath", "verify", *flags]
    start, used = time.monotonic(), _processor_seconds()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    elapsed, used = time.monotonic() - start, _processor_seconds() - used
    return elapsed, f"{duration(elapsed)} on the clock, {duration(used)} of processor time"


def rows() -> Iterator[Row]:
    elapsed, measured = _timed()
    yield Row("Every claim, with no flags", measured, "under 60 s", elapsed < 60)
    yield Row("Every claim, with `--jobs 1`", _timed("--jobs", "1")[1])
