"""How long work reports progress and spreads over a caller's executor."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import TypeAlias, TypeVar

Progress: TypeAlias = Callable[[int, int | None], None]
"""Called as ``progress(done, total)``; ``total`` is None while it is unknown."""

Task = TypeVar("Task")
Answer = TypeVar("Answer")

TASKS_IN_FLIGHT = 64


def ordered_map(
    function: Callable[[Task], Answer], tasks: Iterable[Task], executor: Executor | None = None
) -> Iterator[Answer]:
    """Yield ``function(task)`` in the order of the tasks, whoever computes them.

    Unlike ``Executor.map`` this bounds the answers held in memory. The function, tasks and
    answers must pickle, which FLINT matrices, polynomials and balls do not.

    >>> list(ordered_map(abs, [-1, 2]))
    [1, 2]
    """
    if executor is None:
        yield from map(function, tasks)
        return
    pending: deque[Future[Answer]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(function, task))
            if len(pending) >= TASKS_IN_FLIGHT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
