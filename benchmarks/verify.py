"""`exactpath verify` at the default level, in one process and in two."""

import resource
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.measure import Row, duration


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def rows() -> Iterator[Row]:
    for jobs, where in ((1, "one process"), (2, "two processes")):
        command = [sys.executable, "-m", "exactpath", "verify", "--jobs", str(jobs)]
        start, used = time.monotonic(), _processor_seconds()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        elapsed, used = time.monotonic() - start, _processor_seconds() - used
        measured = f"{duration(elapsed)} on the clock, {duration(used)} of processor time"
        yield Row(f"Every claim, in {where}", measured, "under 60 s", elapsed < 60)
