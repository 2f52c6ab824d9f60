"""How much work the search over lambda2 may do."""

import time
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

MAX_BOXES = 200_000
MAX_PIECES = 20_000


@dataclass(frozen=True)
class Budget:
    """Boxes in the search, pieces in each instance's map, and seconds from its creation."""

    boxes: int
    pieces: int
    seconds: Fraction | None
    _began: float = field(default_factory=time.monotonic)

    def seconds_left(self) -> Fraction | None:
        elapsed = Fraction(time.monotonic() - self._began)
        return None if self.seconds is None else self.seconds - elapsed

    def is_late(self) -> bool:
        left = self.seconds_left()
        return left is not None and left <= 0

    def __reduce__(self) -> tuple[Any, ...]:
        # Another machine has another clock, so a worker gets the time that is left.
        return Budget, (self.boxes, self.pieces, self.seconds_left())
