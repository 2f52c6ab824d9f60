"""The stand-in for a real number that a traced function computes with."""

import math
from collections.abc import Callable
from numbers import Number
from typing import Any, NoReturn, Protocol

from exactpath.arithmetic.reading import shown, to_ratio
from exactpath.errors import InputError
from exactpath.gj.field import Element

_FUNCTIONS = (  # NumPy calls these as methods of an object
    "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan arctan2 "
    "sinh cosh tanh arcsinh arccosh arctanh hypot rint"
)
_NUMBERS: Any = Number  # mypy does not know that floats are among them


class Machine(Protocol):
    """The two operations of Definition 1, with constants."""

    def constant(self, ratio: tuple[int, int]) -> Element: ...
    def compute(self, a: Element, operator: str, b: Element) -> Element: ...
    def at_least_zero(self, value: Element) -> bool: ...
    def refuse(self, reason: str) -> NoReturn: ...


def _arithmetic(operator: str, reflected: bool = False) -> Callable[["Symbolic", object], Any]:
    def method(self: "Symbolic", other: object) -> Any:
        if (operand := self._operand(other)) is None:
            return NotImplemented
        a, b = (operand, self._element) if reflected else (self._element, operand)
        return Symbolic(self._machine, self._machine.compute(a, operator, b))

    return method


def _comparison(swapped: bool, negated: bool) -> Callable[["Symbolic", object], Any]:
    def method(self: "Symbolic", other: Any) -> Any:
        if isinstance(other, _NUMBERS) and other in (math.inf, -math.inf):
            return (bool(other == -math.inf) != swapped) != negated
        if (operand := self._operand(other)) is None:
            return NotImplemented
        a, b = (operand, self._element) if swapped else (self._element, operand)
        return self._machine.at_least_zero(self._machine.compute(a, "-", b)) != negated

    return method


def _outside(operation: str) -> Callable[..., NoReturn]:
    def method(self: "Symbolic", *_: object) -> NoReturn:
        self._refuse(operation)

    return method


class Symbolic:
    """A rational function of the inputs. Comparing it asks the machine which side to take."""

    __slots__ = ("_element", "_machine")

    def __init__(self, machine: Machine, element: Element) -> None:
        self._machine, self._element = machine, element

    def _operand(self, other: object) -> Element | None:
        if isinstance(other, Symbolic):
            if other._machine is not self._machine:
                self._machine.refuse("it uses a value from another trace")
            return other._element
        if not isinstance(other, Number) and not hasattr(other, "is_number"):  # SymPy's mark
            return None
        try:
            return self._machine.constant(to_ratio(other))
        except InputError as error:
            self._machine.refuse(f"the constant {error}")

    def _refuse(self, operation: str) -> NoReturn:
        self._machine.refuse(
            f"{operation} is outside Definition 1; use only + - * /, whole powers and comparisons"
        )

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", reflected=True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", reflected=True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", reflected=True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", reflected=True)

    __ge__, __lt__ = _comparison(False, negated=False), _comparison(False, negated=True)
    __le__, __gt__ = _comparison(True, negated=False), _comparison(True, negated=True)

    def __eq__(self, other: object) -> Any:
        at_least = self.__ge__(other)
        return at_least if at_least is NotImplemented else at_least and self.__le__(other)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __pos__(self) -> "Symbolic":
        return self

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return self if self >= 0 else -self

    fabs = __abs__  # NumPy calls these two as methods

    def conjugate(self) -> "Symbolic":
        return self

    def __pow__(self, exponent: object, modulus: object = None) -> Any:
        if (power := self._operand(exponent)) is None:
            return NotImplemented
        if modulus is not None:
            self._refuse("a remainder")
        if power.degree or not power.bottom.is_one():
            self._refuse(f"the power {shown(exponent)}")
        whole = sum(c for _, c in power.expression.numerator)
        result: Any = Symbolic(self._machine, self._machine.constant((1, 1)))
        for bit in f"{abs(whole):b}":  # no step has a higher degree than the result
            result = result * result * self if bit == "1" else result * result
        return result if whole >= 0 else 1 / result

    __rpow__ = _outside("an exponent that depends on the inputs")
    __floordiv__ = __rfloordiv__ = __divmod__ = __rdivmod__ = _outside("floor division")
    __mod__ = __rmod__ = _outside("a remainder")
    __round__ = __floor__ = __ceil__ = __trunc__ = __int__ = _outside("rounding to an integer")
    __index__ = _outside("using a value as an index or a count")
    __float__ = __complex__ = _outside(
        "conversion to a float, as in math.sqrt or an array of floats,"
    )
    __hash__ = _outside("hashing, as in a set, a dict, a cache or a SymPy function,")
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _outside("a bit operation")
    __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = __invert__ = __and__

    def __getattr__(self, name: str) -> NoReturn:
        if name in _FUNCTIONS.split():
            self._refuse(name)
        raise AttributeError(f"a traced value has no attribute {name!r}")

    def _sympy_(self) -> NoReturn:
        """Decline, so that ``sympy.Rational(1, 2) * value`` comes back to `__rmul__`."""
        from sympy import SympifyError

        raise SympifyError("a traced value: SymPy's functions are outside Definition 1")

    def __deepcopy__(self, memo: object) -> "Symbolic":
        return self

    def __repr__(self) -> str:
        return str(self._element.expression)
