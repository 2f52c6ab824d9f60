"""Timing, peak memory, and the row that a benchmark reports."""

import gc
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measurement; ``met`` is None where there is no target."""

    work: str
    measured: str
    target: str = "report"
    met: bool | None = None


def seconds(*calls: Callable[[], object], rounds: int = 3, number: int = 1) -> list[float]:
    """Return each call's least processor time, over rounds in which the calls take turns."""
    best = [float("inf")] * len(calls)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # peers warn about degenerate data
        for _ in range(rounds):
            for i, call in enumerate(calls):
                gc.collect()
                start = time.process_time()
                for _ in range(number):
                    call()
                best[i] = min(best[i], (time.process_time() - start) / number)
    return best


def duration(value: float) -> str:
    """Return seconds to three digits, in a unit that suits them."""
    unit, scale = ("s", 1) if value >= 1 else ("ms", 1e3) if value >= 1e-3 else ("µs", 1e6)
    return f"{value * scale:.3g} {unit}"


def ratio_row(work: str, ours: float, peer: float, name: str, most: float | None = None) -> Row:
    """Return the row for "at most ``most`` times the peer called ``name``"."""
    measured = f"{ours / peer:.3g} times {name} ({duration(ours)} against {duration(peer)})"
    if most is None:
        return Row(work, measured)
    return Row(work, measured, f"at most {most:g}", ours <= most * peer)


def in_process(code: str) -> tuple[float, float]:
    """Run Python code in a new process; return its processor seconds and peak megabytes."""
    # Linux's VmHWM starts afresh in a new program; ru_maxrss inherits the parent's peak.
    report = (
        "\nimport re, time\n"
        "peak = re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]\n"
        "print(time.process_time(), int(peak) / 1000)"
    )
    output = subprocess.check_output([sys.executable, "-c", code + report], text=True)
    elapsed, megabytes = output.splitlines()[-1].split()
    return float(elapsed), float(megabytes)
