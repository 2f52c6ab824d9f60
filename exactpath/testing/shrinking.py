"""A seeded Hypothesis search for the simplest value that fails a predicate."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, configuration
from hypothesis.errors import Flaky, Unsatisfiable
from hypothesis.strategies import SearchStrategy

from exactpath.arithmetic.reading import whole_number
from exactpath.errors import InputError
from exactpath.work import Progress

Value = TypeVar("Value")


@dataclass(frozen=True)
class Search(Generic[Value]):
    """How a search ended. ``value`` is None unless ``found``.

    ``tried`` counts the inputs up to and including the first failure, without those of shrinking.
    It is below the budget when a small strategy runs out of values.
    """

    found: bool
    value: Value | None
    tried: int


class _Failed(Exception):
    """Tells Hypothesis that the value fails."""


@contextmanager
def _scratch_storage() -> Iterator[None]:
    """Hypothesis writes caches to the working directory even when it has no database."""
    stored = configuration.storage_directory(intent_to_write=False)
    home = getattr(stored, "path", stored)  # older releases return the path itself
    with tempfile.TemporaryDirectory() as scratch:
        configuration.set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(home)  # type: ignore[arg-type]


def _settings(max_examples: int) -> hypothesis.settings:
    """Every setting that matters, so that the caller's profile does not."""
    return hypothesis.settings(
        max_examples=max_examples,
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )


def search_failure(
    strategy: SearchStrategy[Value],
    holds: Callable[[Value], object],
    *,
    seed: int = 0,
    max_examples: int = 1000,
    progress: Progress | None = None,
) -> Search[Value]:
    """Look for a value on which ``holds`` is false, and shrink it.

    An exception in ``holds`` ends the search at once and reaches the caller. ``holds`` may call
    `hypothesis.assume`; values that it discards are not counted as tried.

    >>> from hypothesis.strategies import integers
    >>> search_failure(integers(0, 99), lambda n: n < 42).value
    42
    >>> search_failure(integers(0, 9), lambda n: n < 42)
    Search(found=False, value=None, tried=10)
    """
    budget = whole_number(max_examples, "max_examples")
    failures: list[Value] = []
    tried = 0

    @hypothesis.seed(whole_number(seed, "seed", least=0))
    @_settings(budget)
    @hypothesis.given(strategy)
    def attempt(value: Value) -> None:
        nonlocal tried
        passed = _unshrunk(holds, value)
        if not failures:
            tried += 1
            if progress:
                _unshrunk(lambda done: progress(done, budget), tried)
        if not passed:
            failures[:] = [value]  # Hypothesis ends by replaying the simplest one
            raise _Failed

    try:
        with _scratch_storage(), suppress(_Failed):
            attempt()
    except _Escape as escape:
        raise escape.error from escape.error.__cause__
    except Unsatisfiable:
        raise InputError("no input met the strategy's conditions; loosen them") from None
    except Flaky:  # a random solver need not fail twice; the failure seen is still one
        if not failures:
            raise
    return Search(bool(failures), failures[0] if failures else None, tried)


class _Escape(BaseException):
    """Carries an exception past Hypothesis, which would shrink it as if it were a failure."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def _unshrunk(function: Callable[[Value], object], value: Value) -> bool:
    try:
        return bool(function(value))
    except hypothesis.errors.UnsatisfiedAssumption:
        raise
    except Exception as error:
        raise _Escape(error) from None
