"""Tests, and in `tests.support` and `tests.oracle` what they share."""
