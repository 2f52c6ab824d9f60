"""What tracing finds: a decision tree with the counts of Definition 2."""

from dataclasses import dataclass, field

from exactpath.gj.expression import Expression
from exactpath.gj.warren import pdim_bound
from exactpath.notation.display import Displayed


@dataclass(frozen=True, repr=False)
class Leaf(Displayed):
    """What the function returned, with an `Expression` for each value that it computed."""

    value: object


@dataclass(frozen=True, repr=False, eq=False)
class Branch(Displayed):
    """``if value >= 0``: the places in `Trace.nodes` at which the two sides go on."""

    value: Expression
    yes: int
    no: int


@dataclass(frozen=True, repr=False)
class Trace(Displayed):
    """A function as a GJ algorithm. ``nodes`` is its decision tree, with the root first.

    In the trace of a `Program`, several branches can lead to one node.
    ``predicate_functions`` has one expression for all non-zero constant multiples of a tested
    value. ``one_sided`` counts ``v >= 0`` and ``-v >= 0`` apart where both are tested.
    ``outputs`` are the returned values that depend on the inputs.
    """

    names: tuple[str, ...]
    degree: int
    predicate_functions: tuple[Expression, ...]
    one_sided: int
    outputs: tuple[Expression, ...]
    nodes: tuple[Branch | Leaf, ...] = field(compare=False)

    @property
    def n_parameters(self) -> int:
        return len(self.names)

    @property
    def predicates(self) -> int:
        """The predicate complexity."""
        return len(self.predicate_functions)

    @property
    def leaves(self) -> int:
        """The number of leaves, including those that no input reaches."""
        return sum(isinstance(node, Leaf) for node in self.nodes)

    @property
    def pdim_bound(self) -> int:
        """Theorem 3.1's bound, if no instance and threshold need a program with larger counts.

        Each of `outputs` adds the predicate that compares it with a threshold.
        """
        return pdim_bound(self.n_parameters, self.degree, self.one_sided + len(self.outputs))

    def _summary(self) -> dict[str, object]:
        names = "n_parameters", "degree", "predicates", "leaves", "pdim_bound"
        return {name: getattr(self, name) for name in names}
