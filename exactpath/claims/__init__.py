"""The numbered statements of the paper and the poster, each with its checks."""

from exactpath.claims.findings import (
    Certificate,
    CheckResult,
    Counterexample,
    Finding,
    Quantity,
    Verification,
)

__all__ = ["Certificate", "CheckResult", "Counterexample", "Finding", "Quantity", "Verification"]
