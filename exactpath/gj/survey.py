"""Map a problem, build its program and count both, all within one budget."""

import time
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from exactpath.data.dataset import Dataset
from exactpath.errors import LimitError
from exactpath.gj.enumeration import MAX_FEATURES, Candidates, candidates_of
from exactpath.gj.program import Program, program_of
from exactpath.lasso.problem import Problem
from exactpath.notation.numbers import counted, short_text
from exactpath.regions.build import map_of
from exactpath.regions.plane import Range
from exactpath.work import Progress


class Survey:
    """A problem's map, with what follows from it. Validation data and a threshold are optional."""

    def __init__(
        self,
        problem: Problem,
        validation: Dataset | None,
        threshold: Fraction | None,
        box: tuple[Range, Range],
        max_pieces: int,
        max_seconds: Fraction | None,
        progress: Progress | None,
    ) -> None:
        self._began, self._seconds, self._progress = time.monotonic(), max_seconds, progress
        self.n_features = problem.dataset.n_features
        self.regions = map_of(
            problem,
            validation,
            *box,
            max_pieces=max_pieces,
            max_seconds=max_seconds,
            progress=progress,
        )
        self._threshold = threshold

    @cached_property
    def program(self) -> Program | None:
        if self._threshold is None:
            return None
        done = self._stage("the program", len(self.regions.pieces))
        return program_of(self.regions, self._threshold, done)

    @cached_property
    def counts(self) -> dict[str, int]:
        """The measured counts under their names in `Limits`, as far as the data give them."""
        pieces, boundaries = self.regions.pieces, self.regions.boundaries
        counts = {"pieces": len(pieces), "boundaries": len(boundaries)}
        program, done = self.program, self._stage("the losses", len(pieces))
        for i, piece in enumerate(pieces):
            if piece.loss is not None:
                counts["piece_degree"] = max(counts.get("piece_degree", 0), piece.loss.degree)
                done(i + 1)
        counts["boundary_degree"] = max((boundary.degree for boundary in boundaries), default=0)
        if program is not None:
            counts.update(degree=program.degree, predicates=program.predicates)
        return counts

    @cached_property
    def candidates(self) -> Candidates | None:
        if self.n_features > MAX_FEATURES:
            return None
        done = self._stage("the candidates", 3**self.n_features)
        return candidates_of(self.regions._formulas, done)

    def _stage(self, name: str, total: int) -> Callable[[int], None]:
        def done(count: int) -> None:
            if self._progress:
                self._progress(count, total)
            if self._seconds is not None and time.monotonic() - self._began > self._seconds:
                raise LimitError(
                    f"the work takes more than {short_text(self._seconds)} s: the map is complete, "
                    f"with {counted(len(self.regions.pieces), 'piece')}, and {name} reached "
                    f"{count:,} of {total:,}; raise the budget or map a smaller box"
                )

        return done
