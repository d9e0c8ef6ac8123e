"""What a worker is asked about a step of some notes, and what it answers."""

from __future__ import annotations

from dataclasses import dataclass, field

from pacsym.checker.verdicts import Outcome, Witness
from pacsym.language.document import Step
from pacsym.notation.spellings import ANGULAR_OPERATORS
from pacsym.terms.claim import Claim, Hint
from pacsym.terms.lemmas import Lemmas
from pacsym.terms.shapes import has_matrices, size_variables
from pacsym.terms.term import FALSE, Term, subterms


class Offer(Lemmas):
    """Lemmas as part of a task. A task holds no place, and equal tasks have equal answers."""

    def _content(self) -> tuple[object, ...]:
        return tuple((key, lemma, lemma.tags) for key, lemma in self.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Offer) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())


@dataclass(frozen=True)
class Alone:
    claim: Claim
    customs: tuple[Term, ...]  # those of its assumptions that yield to the others
    hints: tuple[Hint, ...]
    lemmas: Offer
    effort: float


@dataclass(frozen=True)
class Caution:
    """What a counterexample must meet, beyond the hypotheses, before it accuses a step."""

    may_accuse: bool
    is_balanced: bool
    usual: tuple[Term, ...]  # the values that letters with no stated range usually take
    presumed: tuple[Term, ...]
    rounded: Term | None
    identical: tuple[Term, ...]

    @staticmethod
    def of(step: Step) -> Caution:
        setting = step.setting
        assert setting
        return Caution(
            not (
                setting.doubts
                or setting.caveat
                or step.quantities
                or setting.is_statement
                or setting.by_contradiction
            ),
            is_balanced(step),
            tuple(premise.formula for premise in setting.presumed if premise.role == "custom"),
            tuple(premise.formula for premise in setting.presumed if premise.role != "custom"),
            setting.rounded,
            tuple(setting.identical),
        )


@dataclass(frozen=True)
class WithEarlier:
    alone: Alone
    caution: Caution
    first: Outcome = field(hash=False)  # the answer to `alone`
    proved: Offer
    hints: tuple[Hint, ...]
    quoted: Offer  # statements that have no proof, and are general in their letters
    unproved: tuple[Term, ...]
    informative: tuple[Term, ...]  # those of them that say more than the hypotheses do


@dataclass(frozen=True)
class Quoted:
    claim: Claim


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    claim: Claim | None = None  # with just the assumptions that the proof took
    counterexample: Witness | None = None  # to an open step, as far as it was understood
    # What that does not meet: `earlier` displays on its letters, `further` ones, what is `presumed`, the
    # `usual` ranges, `rounding`, or `identical` laws.
    breaks: str = ""

    def is_likely_slip(self, step: Step) -> bool:
        fails = self.counterexample is not None and self.counterexample.undefined_part is None
        return fails and self.breaks in ("", "further", "rounding") and is_balanced(step)


def is_balanced(step: Step) -> bool:
    """Whether both sides are made of the same unknowns, as in a piece of algebra."""
    formula = step.formula or FALSE
    relation = formula.args[1] if formula.op == "implies" and step.keyword != "show" else formula
    is_by_cases = relation.op == "and" and relation.args[0].op == "implies"
    sides = relation.args[0].args if is_by_cases else relation.args
    atoms = ("var", "call", *ANGULAR_OPERATORS)  # a figure often ties the angles in ways that no line states
    sizes = size_variables([formula]) if has_matrices(formula) else ()
    unknowns = [
        {p for p in subterms(side) if p.op in atoms and p.free <= side.free and p not in sizes}
        for side in sides
    ]
    return all(found == unknowns[0] for found in unknowns)


NoteTask = Alone | WithEarlier | Quoted
