"""`trace`: run a function once for each path through its comparisons."""

import inspect
import traceback
from collections.abc import Callable
from functools import partial
from numbers import Number
from pathlib import Path
from typing import NamedTuple, NoReturn

from exactpath.arithmetic.reading import shown, whole_number
from exactpath.errors import InputError, LimitError
from exactpath.gj.expression import Expression
from exactpath.gj.field import Element, Field
from exactpath.gj.program import Program
from exactpath.gj.symbolic import Symbolic
from exactpath.gj.tree import Branch, Leaf, Trace
from exactpath.notation.numbers import counted
from exactpath.work import Progress

MAX_INPUTS = 1_000
MAX_BRANCHES = 10_000
MAX_STEPS = 2_000_000

_CHANGED = "it acted differently on a second run; keep no state between calls, and seed inside it"
_RAISE = "raise that budget"
_TESTS_SHOWN = 4


def trace(
    function: Callable[..., object],
    n_parameters: int,
    *,
    max_branches: int = MAX_BRANCHES,
    max_steps: int = MAX_STEPS,
    progress: Progress | None = None,
) -> Trace:
    """Return the degree, predicates and decision tree of ``function(v1, ..., vn)``.

    The function runs on symbolic inputs, and both sides of each comparison are followed, unless
    the path has already settled that predicate. An operation outside Definition 1 raises
    `InputError`. Past ``max_branches`` branches in the tree, or ``max_steps`` operations over all
    runs, it raises `LimitError`. ``progress`` gets the number of finished paths.

    >>> found = trace(lambda a, b: a * b >= 1 if a >= b else a / b >= 2, 2)
    >>> found.degree, found.predicates, found.predicate_functions[0]
    (2, 3, Expression(a - b))
    """
    if not callable(function):
        raise InputError(f"function is {shown(function)}; give a function of the parameters")
    names = _names(function, whole_number(n_parameters, "n_parameters", most=MAX_INPUTS))
    budget = whole_number(max_branches, "max_branches"), whole_number(max_steps, "max_steps")
    tracer = _Tracer(names, *budget)
    if isinstance(function, Program):  # as a tree, its cascade has exponentially many paths
        function = partial(function._run, reached=tracer.join)
    return tracer.explore(function, progress)


def _names(function: Callable[..., object], n: int) -> tuple[str, ...]:
    """Return the function's own names for its first n arguments, or else ``v1`` to ``vn``."""
    numbered = tuple(f"v{i + 1}" for i in range(n))
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # built-in functions such as max have none
        return numbered
    try:
        bound = signature.bind(*numbered).arguments
    except TypeError as error:
        raise InputError(f"the function cannot take {counted(n, 'parameter')}: {error}") from None
    return tuple(bound) if tuple(bound.values()) == numbered else numbered


class _Stop(BaseException):
    """Unwinds the traced function, past any ``except Exception`` in it."""


class _Turn(NamedTuple):
    """One side of a branch, with the turn that led to the branch."""

    before: "_Turn | None"
    value: Element
    side: bool
    node: int


class _Tracer:
    """The machine behind the symbolic values. A run replays some turns, then breaks new ground."""

    def __init__(self, names: tuple[str, ...], max_branches: int, max_steps: int) -> None:
        self._names, self._field = names, Field(names)
        self._max_branches, self._max_steps = max_branches, max_steps
        self._steps = self._degree = 0
        self._size = 1
        self._nodes: dict[int, Branch | Leaf] = {}
        self._joins: dict[int, int] = {}  # a label, and the place at which it was first reached
        self._jumps: dict[int, int] = {}  # a place that only leads on to such a first one
        self._pending: list[_Turn | None] = [None]
        self._predicates: dict[Expression, int] = {}
        self._tests: dict[Element, tuple[int, int]] = {}  # a predicate's number and a sign
        self._outputs: dict[Expression, None] = {}
        self._failure: Exception | None = None
        self._running = False
        self._turn: _Turn | None = None
        self._replay: list[_Turn] = []
        self._known: dict[tuple[int, int], bool] = {}

    def explore(self, function: Callable[..., object], progress: Progress | None) -> Trace:
        paths = 0
        while self._pending:
            self._run(function, self._pending.pop())
            paths += 1
            if progress:
                progress(paths, None)
        one_sided = len(set(self._tests.values()))
        predicates, outputs = tuple(self._predicates), tuple(self._outputs)
        return Trace(self._names, self._degree, predicates, one_sided, outputs, self._numbered())

    def _numbered(self) -> tuple[Branch | Leaf, ...]:
        """Return the nodes in order, with each jump replaced by its target."""
        order = sorted(self._nodes)
        places = {old: new for new, old in enumerate(order)}
        places |= {jump: places[target] for jump, target in self._jumps.items()}
        return tuple(
            Branch(node.value, places[node.yes], places[node.no])
            if isinstance(node, Branch)
            else node
            for node in map(self._nodes.__getitem__, order)
        )

    def join(self, label: int) -> None:
        """Follow what comes after a label only once, knowing nothing of the path to it."""
        self._known = {}
        if not self._replay and self._joins.setdefault(label, self._place) != self._place:
            self._jumps[self._place] = self._joins[label]
            raise _Stop

    def _run(self, function: Callable[..., object], last: _Turn | None) -> None:
        self._turn, self._replay, self._known, self._running = None, _turns(last), {}, True
        try:
            value = self._plain(function(*(Symbolic(self, v) for v in self._field.inputs)))
            if self._replay:
                self.refuse(_CHANGED)
            self._nodes[self._place] = Leaf(value)
        except _Stop:
            pass
        except RecursionError:
            self._failure = self._failure or self._spent("the function recursed too deeply")
        except Exception as error:
            if self._failure is None:
                stack = traceback.extract_tb(error.__traceback__)
                raise self._refused(_raised(error), stack) from error
        finally:
            self._running = False
        if self._failure is not None:
            raise self._failure

    @property
    def _place(self) -> int:
        return self._turn.node if self._turn else 0

    def constant(self, ratio: tuple[int, int]) -> Element:
        try:
            return self._field.constant(ratio)
        except LimitError as error:
            self._stop(self._spent(str(error)))

    def compute(self, a: Element, operator: str, b: Element) -> Element:
        self._steps += 1
        if self._failure is not None or not self._running:
            self.refuse("it uses a value from a trace that has ended")
        if self._steps > self._max_steps:
            self._stop(self._spent(f"the runs passed max_steps = {self._max_steps:,}", _RAISE))
        if operator == "/" and b.top.is_zero():
            self.refuse("it divides by a value that is always zero")
        try:
            result = self._field.combine(a, operator, b)
        except LimitError as error:
            self._stop(self._spent(str(error)))
        self._degree = max(self._degree, a.degree, b.degree, result.degree)
        return result

    def at_least_zero(self, value: Element) -> bool:
        if not value.degree:
            return value.top.is_zero() or bool(value.top.leading_coefficient() > 0)
        if value not in self._tests:
            predicate, sign = value.predicate
            self._tests[value] = self._predicates.setdefault(predicate, len(self._predicates)), sign
        test = number, sign = self._tests[value]
        if test not in self._known:
            self._turn = self._replay.pop() if self._replay else self._branch(value)
            if self._turn.value is not value:
                self._turn = self._turn.before
                self.refuse(_CHANGED)
            self._known[test] = self._turn.side
            if not self._turn.side:  # v < 0 settles -v >= 0
                self._known[number, -sign] = True
        return self._known[test]

    def _branch(self, value: Element) -> _Turn:
        if self._size // 2 == self._max_branches:
            reason = f"the tree passed max_branches = {self._max_branches:,}"
            self._stop(self._spent(reason, _RAISE))
        places = {True: self._size, False: self._size + 1}
        self._size += 2
        self._nodes[self._place] = Branch(value.expression, places[True], places[False])
        # Keeping to the last side meets the budget in one run of an endless loop, not in many.
        side = self._turn.side if self._turn else True
        self._pending.append(_Turn(self._turn, value, not side, places[not side]))
        return _Turn(self._turn, value, side, places[side])

    def _plain(self, value: object) -> object:
        """Return a result without symbolic values, and note those that it had."""
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, (tuple, list)):
            return tuple(map(self._plain, value))
        if isinstance(value, Symbolic):
            element = (value + 0)._element  # which checks its origin and counts its degree
            if element.degree:
                self._outputs[element.expression] = None
            return element.expression
        if not (value is None or isinstance(value, (Number, str))):
            self.refuse(f"it returned {shown(value)}; return True or False, a number, or a tuple")
        return value

    def refuse(self, reason: str) -> NoReturn:
        self._stop(self._refused(reason, traceback.extract_stack()))

    def _stop(self, error: Exception) -> NoReturn:
        if not self._running:
            raise error
        self._failure = self._failure or error  # kept, in case the function swallows _Stop
        raise _Stop

    def _refused(self, reason: str, stack: traceback.StackSummary) -> InputError:
        tests = [
            f"{shown(Symbolic(self, turn.value))} {'>=' if turn.side else '<'} 0"
            for turn in reversed(_turns(self._turn))
        ]
        listed = ", ".join(["..."] * (len(tests) > _TESTS_SHOWN) + tests[-_TESTS_SHOWN:])
        where = f", on the path {listed}" if tests and self._running else ""
        return InputError(f"cannot trace the function{_line(stack)}{where}: {reason}")

    def _spent(self, reason: str, remedy: str = "trace a smaller case") -> LimitError:
        return LimitError(
            f"{reason}, after {counted(self._size // 2, 'branch', 'branches')} with "
            f"{counted(len(self._predicates), 'predicate')} and degree {self._degree}; "
            f"give each loop a fixed number of turns, or else {remedy}"
        )


def _raised(error: Exception) -> str:
    """Return the reason for refusing a function that raised, with the remedy if it is known."""
    text = f"it raised {type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, TypeError) and "ufunc" in text:
        return (
            f"NumPy does this only in floats ({error}); give arrays dtype=object, and write out "
            "routines such as numpy.linalg's with + - * / and comparisons"
        )
    if isinstance(error, AssertionError):
        return f"{text}; both sides of every test are followed, so return where it would raise"
    return text


def _turns(last: _Turn | None) -> list[_Turn]:
    """Return a path's turns, from the last to the first."""
    turns = []
    while last is not None:
        turns.append(last)
        last = last.before
    return turns


def _line(stack: traceback.StackSummary) -> str:
    """Name the innermost line of the traced function's own file that is on the stack."""
    starts = [i for i, f in enumerate(stack) if (f.filename, f.name) == (__file__, "_run")]
    inner = stack[starts[-1] + 1 :] if starts else []
    own = [f for f in inner if f.filename == inner[0].filename]
    if not own or Path(own[-1].filename).parent == Path(__file__).parent:
        return ""
    return f" at line {own[-1].lineno} of {Path(own[-1].filename).name}"
