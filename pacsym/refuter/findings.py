"""What the refuter reports."""

from __future__ import annotations

from dataclasses import dataclass, field

from pacsym.numeric.points import World
from pacsym.terms.term import Term


@dataclass(frozen=True)
class Witness:
    """A point that satisfies the assumptions, and what the goal comes to there."""

    values: dict[str, str]  # exact, by the variable's name
    relation: Term | None = None  # the relation of the goal that fails, or is tightest, as written
    left: str = ""  # its sides: exact as in "3/7", or cut short as in "0.693147..."
    right: str = ""
    undefined_part: Term | None = None  # as written
    table: tuple[dict[str, str], ...] = ()  # one row an outcome: "Pr", then each event and random variable
    world: World = field(default=World({}), compare=False, repr=False)


@dataclass(frozen=True)
class Findings:
    """`undefined` and `tightest` are given only if there is no refutation."""

    refutation: Witness | None = None
    undefined: Witness | None = None
    points_tried: int = 0
    tightest: Witness | None = None  # from a thorough search only
    satisfiable: bool = False  # a point was rigorously seen to satisfy the assumptions
    points: tuple[World, ...] = ()  # for the cross-check, which tests the assumptions itself

    @property
    def fault(self) -> Witness | None:
        return self.refutation or self.undefined
