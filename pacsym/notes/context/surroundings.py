"""Gathers what bears on the letters of a display, and sorts it by how far it is granted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pacsym.notes.context.facts import Fact, Kind
from pacsym.notes.context.in_force import EVERY_LETTER, MAX_LETTERS, FactsInForce, Stated
from pacsym.notes.context.letters import Letters

MAX_HYPOTHESES = 24  # around one display


@dataclass
class Surroundings:
    """What is in force about some letters, and about those that are tied to them."""

    definitions: list[Fact] = field(default_factory=list)
    types: list[Fact] = field(default_factory=list)
    granted: list[Fact] = field(default_factory=list)
    asserted: list[Fact] = field(default_factory=list)
    presumed: list[Fact] = field(default_factory=list)
    doubts: list[Fact] = field(default_factory=list)
    arbitrary: set[str] = field(default_factory=set)
    cases: dict[Fact, int] = field(default_factory=dict)  # how many displays came before each hypothesis
    has_prose: bool = False
    by_contradiction: bool = False
    logarithm: str = "log"
    angles_in_doubt: str = ""
    has_other_norms: bool = False
    has_other_products: bool = False

    def letters_by_sort(self, only_written: bool = False) -> defaultdict[str, set[str]]:
        found: defaultdict[str, set[str]] = defaultdict(set)
        for fact in (fact for fact in self.types if fact.text or not only_written):
            found[fact.sort] |= fact.subjects
        return found


def _doubt_random_parameters(found: Surroundings) -> None:
    """If `\\theta` is random, `X \\sim N(\\theta, 1)` gives only a conditional law."""
    random = found.letters_by_sort()["random"]
    laws = [fact for fact in found.granted if fact.meaning and fact.kind is Kind.HYPOTHESIS]
    mixed = [fact for fact in laws if len(fact.letters & random) > 1]
    places = {fact.place for fact in mixed}
    found.doubts += [fact.as_doubt() for fact in mixed]
    found.granted = [fact for fact in found.granted if not (fact.meaning and fact.place in places)]


def surroundings_of(context: FactsInForce, letters: Letters, standing: Iterable[Fact] = ()) -> Surroundings:
    """`standing` facts count whatever they mention."""
    found = Surroundings(
        has_prose=any(frame.has_prose for frame in context.frames),
        by_contradiction=context.frame.by_contradiction,
        logarithm=context.meaning_of_log,
        angles_in_doubt=context.angles_in_doubt,
        has_other_norms=any(frame.has_other_norms for frame in context.frames),
        has_other_products=any(frame.has_other_products for frame in context.frames),
    )
    standing = list(standing)
    order = [EVERY_LETTER, *sorted(letters.union(*[fact.letters for fact in standing]))]
    seen: set[Fact] = set()
    for letter in order:
        for entry in context.entries_for(letter):
            if entry.fact not in seen:
                seen.add(entry.fact)
                if _sort(context, entry, found) and len(order) < MAX_LETTERS:
                    order += sorted(entry.fact.letters.difference(order))
    _doubt_random_parameters(found)
    found.doubts += [fact for fact in standing if fact.kind is Kind.DOUBT and fact not in seen]
    return found


def _sort(context: FactsInForce, entry: Stated, found: Surroundings) -> bool:
    """File the entry. Returns whether its letters matter too."""
    fact, is_granted = entry.fact, entry.is_granted
    if fact.meaning and any(fact.meaning in frame.retracted for frame in context.frames) and not is_granted:
        return False
    if fact.kind is Kind.INTRODUCTION:
        found.arbitrary |= fact.subjects if is_granted else set()
    elif fact.kind is Kind.DOUBT:
        found.doubts += [fact] if fact.subjects or entry.last_section > context.sections or is_granted else []
    elif fact.kind is Kind.TYPE:
        is_number = fact.sort in ("int", "count", "real")
        (found.presumed if is_number and not is_granted else found.types).append(fact)
        return fact.sort == "sample"
    elif fact.kind is Kind.DEFINITION and is_granted:
        if not _is_set_aside(context, entry):
            found.definitions.append(fact)
            return True
    elif fact.kind is Kind.ASSERTION and is_granted:
        found.asserted.append(fact)
    elif not is_granted or fact.kind is Kind.PRESUMPTION or context.is_overruled(entry):
        weak = fact.weakened(Kind.PRESUMPTION)
        (found.doubts if weak.kind is Kind.DOUBT else found.presumed).append(weak)
    elif len(found.granted) < MAX_HYPOTHESES:
        found.granted.append(fact)
        found.cases[fact] = entry.case
        return True
    else:
        found.doubts.append(fact)
    return False


def _is_set_aside(context: FactsInForce, definition: Stated) -> bool:
    """After "let $p = 1/2$", a condition such as "if $p = 1/3$" puts that value aside."""
    fact = definition.fact
    later = [e.fact for e in context.visible(fact.subjects) if e.time > definition.time]
    conditions = [other.letters for other in later if other.kind is Kind.HYPOTHESIS]
    return fact.letters == fact.subjects and fact.letters in conditions
