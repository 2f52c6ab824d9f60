"""The instances of one tuning problem, and their losses along lines of constant lambda2."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeAlias, TypeVar

from flint import fmpq

from exactpath.arithmetic.rationals import to_fmpq
from exactpath.data.conventions import Options
from exactpath.data.instance import Instance
from exactpath.errors import InputError
from exactpath.lasso.point import solve_problem
from exactpath.lasso.problem import Problem
from exactpath.learning.losses import Loss, Quadratic, loss_pieces
from exactpath.work import TASKS_IN_FLIGHT, Progress, ordered_map

Range: TypeAlias = tuple[Fraction, Fraction]
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Family:
    """Validated instances with their model, and who works on them."""

    instances: tuple[Instance, ...]
    options: Options
    executor: Executor | None = None

    def each(self, function: Callable[[Instance, Options], Answer]) -> Iterator[Answer]:
        """Yield the function's value on each instance, in order. Many instances go in batches."""
        count = len(self.instances)
        size = 1 if self.executor is None else -(-count // TASKS_IN_FLIGHT)
        batches = ((i, self.instances[i : i + size]) for i in range(0, count, size))
        for answers in ordered_map(partial(_batch, function, self.options), batches, self.executor):
            yield from answers

    def lines(
        self,
        lambda2s: Sequence[Fraction],
        low: Fraction,
        high: Fraction | None,
        progress: Progress | None = None,
    ) -> list[tuple[Loss, ...]]:
        """Return, for each lambda2, each instance's loss on ``low <= lambda1 <= high``."""
        found = []
        for losses in self.each(partial(_losses, tuple(lambda2s), low, high)):
            found.append(losses)
            if progress:
                progress(len(found), len(self.instances))
        return list(zip(*found, strict=True))


def _batch(
    function: Callable[[Instance, Options], Answer],
    options: Options,
    batch: tuple[int, Sequence[Instance]],
) -> list[Answer]:
    first, instances = batch
    answers = []
    for i, instance in enumerate(instances, first):
        try:
            answers.append(function(instance, options))
        except InputError as error:
            raise InputError(f"instances[{i}]: {error}") from None
    return answers


def _losses(
    lambda2s: Sequence[Fraction],
    low: Fraction,
    high: Fraction | None,
    instance: Instance,
    options: Options,
) -> list[Loss]:
    if low != high:
        return [loss_pieces(instance, options, lambda2, low, high) for lambda2 in lambda2s]
    problem = Problem(instance._train, options)  # one point needs no path
    solutions = (solve_problem(problem, low, lambda2) for lambda2 in lambda2s)
    values = (instance._validation.loss(s.coef, s.intercept) for s in solutions)
    return [(Quadratic(to_fmpq(low), fmpq(0), fmpq(0), to_fmpq(value)),) for value in values]
