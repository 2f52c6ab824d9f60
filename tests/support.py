"""What tests share: running the command, stored cases, and editing certificates."""

import gzip
import json
from pathlib import Path

from click.testing import CliRunner

import proofs_check
from exactpath.cli import main

CASES = Path(__file__).parent / "cases"
SAMPLES = Path(__file__).parent / "samples"


def load_cases(name):
    return json.loads((CASES / f"{name}.json").read_text())


def run(*arguments, status=0, stdin=None):
    """Run the command in this process, require its exit status, and return click's result."""
    result = CliRunner().invoke(main, [str(a) for a in arguments], stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments, **keywords):
    return json.loads(run(*arguments, "--json", **keywords).stdout)


def read_records(path):
    data = Path(path).read_bytes()
    data = gzip.decompress(data) if str(path).endswith(".gz") else data
    return [json.loads(line) for line in data.splitlines()]


def write_records(path, records):
    Path(path).unlink(missing_ok=True)  # some file systems flush a file that is overwritten
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def rejecting_rule(path, records):
    """Return the rule by which the checker rejects these records, or None if it accepts them."""
    try:
        proofs_check.check(write_records(path, records))
    except proofs_check.Rejected as error:
        return error.rule
    return None
