"""The properties that the finder knows by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from exactpath.arithmetic.rationals import simplest_between
from exactpath.lasso.path import Path
from exactpath.lasso.solution import Solution
from exactpath.notation.numbers import counted
from exactpath.report.finder.candidate import Candidate


@dataclass(frozen=True)
class Goal:
    """``distance`` is 0 exactly for data with the property; smaller is closer to it.

    ``shows`` names the `Candidate`'s result in which the property is seen. Fewer features than
    ``least_features`` provably lack it.
    """

    description: str
    distance: Callable[[Candidate], int]
    shows: str = "path"
    least_features: int = 1
    validation_rows: int = 0


def _inner_solutions(path: Path) -> Iterator[Solution]:
    return (path.at(simplest_between(s.lower, s.upper)) for s in path.segments)


def _is_plain(path: Path) -> bool:
    """Whether no tie distracts: one event at each knot, and no idle feature on its bound."""
    return all(len(segment.events) == 1 for segment in path.segments[1:]) and all(
        solution.support == solution.equicorrelation and solution.unique
        for solution in _inner_solutions(path)
    )


def _leaves(data: Candidate) -> int:
    left = any(not event.after for segment in data.path.segments for event in segment.events)
    return 0 if left and _is_plain(data.path) else 1


def _returns(data: Candidate) -> int:
    histories = zip(*(segment.pattern for segment in data.path.segments), strict=True)
    return 0 if any({1, -1} <= set(signs) for signs in histories) and _is_plain(data.path) else 1


def _tie(data: Candidate) -> int:
    tied = any(len(segment.events) > 1 for segment in data.path.segments)
    return 0 if tied and all(solution.unique for solution in _inner_solutions(data.path)) else 1


def _non_unique(data: Candidate) -> int:
    return int(all(solution.unique for solution in _inner_solutions(data.path)))


def _disconnected(data: Candidate) -> int:
    return int(all(len(piece.components) == 1 for piece in data.regions.pieces))


def _two_minima(data: Candidate) -> int:
    losses: set[Fraction] = set(map(data.tuning.curve, data.local_minima))
    return 0 if len(data.local_minima) == len(losses) == 2 and _is_plain(data.path) else 1


def segments_goal(count: int) -> Goal:
    """Return the goal of a path with exactly so many segments."""

    def distance(data: Candidate) -> int:
        return abs(len(data.path.segments) - count) or int(not _is_plain(data.path))

    least = next(p for p in range(1, count + 1) if 3**p + 1 >= 2 * count)  # Mairal and Yu's bound
    return Goal(f"a path of {counted(count, 'segment')}", distance, least_features=least)


# With one feature the path is one monotone line and the loss is convex, whatever lambda2 is.
GOALS = {
    "leaves": Goal("a feature that leaves the path", _leaves, least_features=2),
    "returns": Goal("a feature that returns with the other sign", _returns, least_features=2),
    "tie": Goal("two events at one knot", _tie, least_features=2),
    "non-unique": Goal("a solution that is not unique", _non_unique, least_features=2),
    "disconnected": Goal("a disconnected region", _disconnected, "regions", least_features=2),
    "two-minima": Goal(
        "two local minima of the validation loss", _two_minima, "tuning", 2, validation_rows=1
    ),
}
NAMES = (*GOALS, "segments")
