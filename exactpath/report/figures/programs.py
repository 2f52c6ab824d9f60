"""A GJ program as a flow chart, like Figure 3 of the paper."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from exactpath.gj.program import Case, Program
from exactpath.notation.numbers import counted, pattern_text
from exactpath.report.figures.canvas import FONT, SMALL, room_of, set_notes
from exactpath.report.figures.chart import GREY, INK, WHITE, shade
from exactpath.report.figures.scales import equals

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Text

MOST_CASES = 9
_ROW = 3.4  # ems
_TEST, _ANSWER, _LIST = 0.19, 0.52, 0.68  # the columns, as shares of the width
_LONGEST_PATTERN = 5


def draw_program(program: Program, ax: "Axes") -> "Axes":
    """Draw the cases from the top down, with the polynomials that they test beside them."""
    room, cases = room_of(ax), program.cases
    most = max(3, min(MOST_CASES, int(room.height / _ROW)))
    rows: list[Case | None] = (
        [*cases] if len(cases) <= most else [*cases[: most - 2], None, cases[-1]]
    )
    ax.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -1))
    ax.set_axis_off()
    above, word = _box(ax, _TEST, -0.8, r"input $(\lambda_1, \lambda_2)$", WHITE, GREY), ""
    fitting = max(1, int(2 * _TEST * room.width / 4.3))
    for k, case in enumerate(rows):
        if case is None:
            text = f"{len(cases) - most + 1:,} more cases"
            box = _box(ax, _TEST, k, text, WHITE, WHITE)
        elif case is cases[-1]:
            box = _box(ax, _TEST, k, _answer(case, len(cases)), shade(0.5), INK)
        else:
            box = _box(ax, _TEST, k, _test(case.conditions, fitting), shade(0), INK)
            answer = _box(ax, _ANSWER, k, _answer(case, k + 1), shade(0.5), INK)
            _arrow(ax, box, answer, "yes")
        _arrow(ax, above, box, word)
        above, word = box, "no"
    tested = sorted({i for case in rows if case for i, _ in case.conditions})
    _list_polynomials(program, tested, ax)
    counts = f"{counted(len(cases), 'case')}, {counted(program.predicates, 'predicate')}"
    meaning = f"$f$ is a piece's validation loss, and $r {equals(program.threshold)}$."
    set_notes(ax, [f"{counts}, degree {program.degree}.", meaning])
    return ax


def _test(conditions: Sequence[tuple[int, int]], fitting: int) -> str:
    """Return the conditions on up to two lines."""
    parts = [rf"$g_{{{i + 1}}} \{'geq' if sign > 0 else 'leq'} 0$" for i, sign in conditions]
    if len(parts) > 2 * fitting:
        parts[2 * fitting - 1 :] = [f"{len(parts) - 2 * fitting + 1} more"]
    lines = (", ".join(parts[k : k + fitting]) for k in range(0, len(parts), fitting))
    return ",\n".join(lines) + " ?"


def _answer(case: Case, place: int) -> str:
    signs = r"\,".join(f"{{{sign}}}" for sign in pattern_text(case.pattern))
    name = signs if len(case.pattern) <= _LONGEST_PATTERN else place
    return rf"return $f_{{{name}}} \geq r$"


def _box(ax: "Axes", x: float, y: float, text: str, fill: str, edge: str) -> "Text":
    box = {"boxstyle": "round,pad=0.35", "facecolor": fill, "edgecolor": edge, "linewidth": 0.7}
    return ax.text(x, y, text, ha="center", va="center", fontsize=FONT, bbox=box, usetex=False)


def _arrow(ax: "Axes", start: "Text", end: "Text", word: str) -> None:
    style = {"arrowstyle": "-|>", "color": INK, "linewidth": 0.7, "shrinkA": 3.5, "shrinkB": 3.5}
    down = start.get_position()[0] == end.get_position()[0]
    tail, head = ((0.5, 0), (0.5, 1)) if down else ((1, 0.5), (0, 0.5))
    ax.annotate("", head, tail, end, start, {**style, "mutation_scale": 8})
    offset, side = ((5, -5), "top") if down else ((6, 2), "bottom")
    ax.annotate(word, tail, offset, start, "offset points", va=side, fontsize=SMALL, color=GREY)


def _list_polynomials(program: Program, tested: Sequence[int], ax: "Axes") -> None:
    """List each polynomial in full if it fits, and else by its degree."""
    room, lines = room_of(ax), []
    most = max(2, int(room.height / 1.7))
    for i in tested[: most - (len(tested) > most)]:
        g = program.polynomials[i]
        length = len(str(g).replace("lambda", "l").replace("*", "").replace(" ", "")) + len(g.terms)
        fits = 0.56 * length + 3 < (1 - _LIST) * room.width * FONT / SMALL
        name = f"g_{{{i + 1}}}"
        words = f"${name}$: degree {g.degree}, {counted(len(g.terms), 'term')}"
        lines.append(f"${name} = {g.latex()}$" if fits else words)
    lines += [f"and {len(tested) - len(lines):,} more"] * (len(tested) > len(lines))
    words = "\n".join(lines)
    ax.text(_LIST, 0.5, words, transform=ax.transAxes, va="center", fontsize=SMALL, linespacing=1.6)
