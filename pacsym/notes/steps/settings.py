"""Sorts what is around a display by how it bears on each step: granted, presumed or in doubt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice

from pacsym.errors import Place
from pacsym.language.document import Step
from pacsym.language.setting import Doubt, Premise, Setting
from pacsym.notation.latex_names import name_to_latex
from pacsym.notes.context.facts import Fact, Kind
from pacsym.notes.context.letters import Letters, letters_in
from pacsym.notes.formulas.ranges import OPTIMISERS
from pacsym.notes.formulas.term_parts import parts_with
from pacsym.notes.steps.cases import is_only_wider, latest_cases
from pacsym.notes.steps.conventions import (
    Conventions,
    has_entropy_term,
    has_range,
    needs_of,
    text_of,
    without_repeats,
    worded,
)
from pacsym.notes.steps.doubts import DoubtFinder
from pacsym.notes.steps.relations import ReadRelation
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import spell, walk
from pacsym.notes.syntax.separators import has
from pacsym.terms.core import core
from pacsym.terms.logic import all_of, conjuncts, eq, implies, le, range_of
from pacsym.terms.shapes import has_matrices, sizes_are_positive
from pacsym.terms.substitution import substitute
from pacsym.terms.term import INFINITY, TRUE, Term, free_variables
from pacsym.terms.types import INT, RANDOM, REAL

_MAX_CONDITIONS = 16
_SORTS_SHOWN = ("int", "count", "real", "random")
_NORMS = {
    "length": "a norm with no subscript is Euclidean",
    "operator_norm": "the norm of a matrix is its operator norm",
}
_LIMIT_MEANT = "where it has no value, its limit may be meant"


@dataclass(frozen=True)
class StepInSetting:
    """A step with its setting, and the facts behind that."""

    step: Step
    letters: Letters
    sources: dict[Premise, Fact]
    doubts: tuple[Fact, ...] = ()
    floating: bool = False  # it has a letter of which nothing is said
    is_restricted: bool = False  # by something beside it, which is not in its formula
    held: frozenset[Fact] = frozenset()  # the doubts that were in force, and not left from an earlier part
    hidden: Letters = frozenset()  # the letters inside its named quantities
    idle: tuple[Premise, ...] = ()  # left out of its own proof, but conditions on its use by a later step

    @property
    def setting(self) -> Setting:
        assert self.step.setting
        return self.step.setting

    @property
    def assumptions(self) -> list[Term]:
        return [premise.formula for premise in (*self.setting.granted, *self.idle)]


def connected(formulas: Iterable[Term], assumptions: Sequence[Term]) -> set[Term]:
    """The variables of the formulas, and those that assumptions tie to them."""
    variables = {v for formula in formulas for v in formula.free}
    while more := {v for a in assumptions if a.free & variables for v in a.free} - variables:
        variables |= more
    return variables


@dataclass
class SettingBuilder(DoubtFinder):
    takes_customs: bool = True
    _sources: dict[Premise, Fact] = field(default_factory=dict)

    @cached_property
    def tied_by_annotations(self) -> set[Term]:
        return connected(self.found.formulas, [a.formula for a, _ in self.found.annotations.assumptions])

    def variables_for(self, letters: set[str]) -> set[Term]:
        return {variable for variable, letter in self.letter_of.items() if letter in letters}

    def reach(self, letters: Letters, by_hypotheses: bool = True) -> Letters:
        ties = [*self.around.definitions, *(self.around.granted if by_hypotheses else ())]
        letters = letters.union(*[fact.letters for fact in self.standing if by_hypotheses])
        while more := frozenset[str]().union(*[f.letters for f in ties if f.subjects & letters]) - letters:
            letters |= more
        return letters

    def premise(self, fact: Fact, formula: Term = TRUE, role: str = "") -> Premise:
        is_definition = fact.kind is Kind.DEFINITION or fact.defines
        usual = "definition" if is_definition else "custom" if fact.kind is Kind.CUSTOM else "hypothesis"
        premise = Premise(fact.place, fact.text, role or usual, formula)
        self._sources[premise] = fact
        return premise

    def place_step(self, relation: ReadRelation, number: int) -> StepInSetting:
        step, letters = relation.step, letters_in([*relation.nodes, *relation.conditions])
        setting = Setting(number, spell(relation.nodes), spell(relation.left))
        if step.formula is None:
            return StepInSetting(
                replace(step, setting=replace(setting, misfits=relation.misfits)), letters, {}
            )
        if self.may_be_complex(step.formula):
            why = "i may be the imaginary unit, and complex numbers have no order"
            return StepInSetting(replace(step, formula=None, unread=why, setting=setting), letters, {})
        reach, self._sources = self.reach(letters), {}
        hypotheses = [fact for fact in self.around.granted if fact.subjects & reach]
        idle = self.idle(step.formula, hypotheses)
        hypotheses = [fact for fact in hypotheses if fact not in idle]
        granted = self.granted(step.formula, relation, hypotheses)
        granted += self.customs(step.formula, relation, granted, hypotheses) if self.takes_customs else []
        formulas = [premise.formula for premise in granted]
        tied = connected([step.formula], formulas)
        granted += self.bounds_of_quantities(tied)
        sizes = (
            sizes_are_positive([step.formula, *formulas])
            if any(v.type.free for v in tied) or has_matrices(step.formula)
            else []
        )
        granted += [
            Premise(self.place, f"{text_of(size)}: a size is at least 1", "custom", size) for size in sizes
        ]
        quantities = tied.intersection(self.found.scope.found("quantity")).difference(relation.arbitrary)
        if quantities:  # the argument of a definition may play no part in it
            quantities &= frozenset[Term]().union(*[core(f).free for f in (step.formula, *formulas)])
        doubted = list(self.doubted(step.formula, reach, hypotheses))
        idle = [fact for fact in idle if not has(fact.nodes, (r"\sim",))]
        stated = {p.formula for p, fact in self._sources.items() if p.role == "hypothesis" or fact.defines}
        floating = list(self.floating(step.formula, [f for f in formulas if f in stated]))
        doubts = [*self.doubts, *(Doubt(fact.place, fact.text) for fact in (*doubted, *idle)), *floating]
        doubts += [*self.paired_indices(step.formula), *self.of_objects(step.formula, formulas)]
        doubts += self.of_bars(step.formula, relation.nodes)
        doubts += [Doubt(step.place, relation.beside)] if relation.beside else []
        notes = list(self.notes(step.formula, granted, quantities))
        asserted = [fact for fact in self.around.asserted if fact.subjects & reach]
        # A hypothesis that a wider one has replaced may still be meant.
        narrower = [
            old
            for old in self.readable(hypotheses)
            if old not in granted and any(is_only_wider(new, old.formula) for new in formulas)
        ]
        reasons = [Premise(step.place, text_of(reason), "hypothesis", reason) for reason in relation.reasons]
        setting = replace(
            setting,
            reading=tuple(dict.fromkeys(self.reading(step.formula, relation))),
            granted=tuple(dict.fromkeys(granted)),
            asserted=tuple(self.readable(asserted[:6], "statement")),
            presumed=(*self.presumed(step.formula, formulas, reach), *reasons, *narrower),
            doubts=tuple(dict.fromkeys(doubts)),
            rounded=relation.rounded,
            identical=tuple(self.identical(hypotheses, tied)),
            by_contradiction=self.around.by_contradiction,
            caveat=relation.caveat,
        )
        step = replace(
            step, notes=(*step.notes, *notes), quantities=tuple(free_variables(*quantities)), setting=setting
        )
        is_floating, is_restricted = bool(floating), bool(relation.beside or relation.caveat)
        placed = StepInSetting(step, reach, self._sources, tuple(doubted), is_floating, is_restricted)
        hidden = self.reach(frozenset().union(*map(_letters_named, quantities)), False)
        return replace(placed, hidden=hidden, idle=tuple(self.readable(idle)))

    def idle(self, goal: Term, hypotheses: Sequence[Fact]) -> list[Fact]:
        """To be in a set, or to have a law, of which nothing else speaks would only slow the search."""
        formulas = {fact: formula for fact in hypotheses if (formula := self.found.formula_of(fact))}
        objects = {
            *self.found.scope.found("object"),
            *(v for v in self.found.scope.found("quantity") if v.is_formula),
        }
        placing = [
            f
            for f in formulas
            if formulas[f].free & objects
            and (has(f.nodes[1:2], (r"\in", r"\sim")) or f.meaning == "finite_set")
        ]
        placing = [fact for fact in placing if not has(fact.nodes, OPTIMISERS)]
        needed = goal.free.union(*[formula.free for fact, formula in formulas.items() if fact not in placing])
        members = {f: formulas[f].args[0].free if formulas[f].op == "in" else needed for f in placing}
        return [
            f
            for f in placing
            if objects.isdisjoint(formulas[f].free & needed) or needed.isdisjoint(members[f])
        ]

    def readable(self, facts: Iterable[Fact], role: str = "") -> Iterator[Premise]:
        for fact in facts:
            formula = self.found.formula_of(fact)
            if formula is not None and formula is not TRUE:
                yield self.premise(fact, formula, role)

    def granted(self, goal: Term, relation: ReadRelation, hypotheses: Sequence[Fact]) -> list[Premise]:
        annotations, tied = self.found.annotations.assumptions, self.tied_by_annotations
        granted = [
            Premise(a.place, text_of(a.formula), "hypothesis", a.formula)
            for a, whole_file in annotations
            if not whole_file or not a.formula.free or a.formula.free & tied
        ]
        # An annotation wins over what the prose says of the same letters.
        overruled = {v for assumption, _ in annotations for v in assumption.formula.free}
        stated = list(self.readable(fact for fact in hypotheses if fact.kind is not Kind.CUSTOM))
        stated = latest_cases(stated, lambda premise: self.around.cases.get(self._sources[premise], 0))
        # What a law's name implies must not stand in for the proof of just that.
        stated = [
            p for p in stated if not (self._sources[p].meaning == "normal" and goal in conjuncts(p.formula))
        ]
        stated = [p for p in stated if not (p.formula.free and p.formula.free <= overruled)]
        has_arrays = any(has_matrices(p.formula) for p in stated)
        granted += stated + [
            replace(p, formula=first)
            for p in stated
            if has_arrays and (first := _first_member(p.formula, goal))
        ]
        # To give a definition is to grant that it has a value.
        for position, body, arguments in relation.abbreviations:
            fact = self.around.definitions[position]
            moving = frozenset[Term]().union(*[argument.free for argument in arguments])
            needs = [part for part in needs_of(body) if part.free <= goal.free - moving]
            if needs and all(part.free for part in needs):
                is_whole = len(needs) > 3 and not moving and body.free <= goal.free
                granted.append(self.premise(fact, eq(body, body) if is_whole else all_of(needs)))
        return granted

    @cached_property
    def spoken_of(self) -> set[Term]:
        around = self.around
        facts = [*around.granted, *around.doubts, *around.presumed, *(f for f in around.types if f.text)]
        return self.variables_for({letter for fact in facts for letter in fact.letters | fact.subjects})

    @cached_property
    def counts_and_declared(self) -> tuple[set[Term], set[Term]]:
        """The variables that the text shows to be counts, and those that it says are any number."""
        sorts = self.around.letters_by_sort()
        written = self.around.letters_by_sort(only_written=True)
        said = written["real"] | written["int"] | written["number"] | written["matrix"]
        guards = [q.guard for fact in self.around.types for q in fact.quantifiers]
        counts = sorts["count"].union(*[letters_in(guard[-1:]) for guard in guards if len(guard) == 5])
        free = (said & self.around.arbitrary) - counts - sorts["named"]
        return self.variables_for(counts), self.annotated | self.variables_for(free)

    def customs_for(self, goal: Term, formulas: Sequence[Term]) -> Conventions:
        ranges = {family: ends for formula in formulas for family, ends in _ranges_of_families(formula)}
        return Conventions(goal, formulas, *self.counts_and_declared, self.spoken_of, ranges)

    def customs(
        self, goal: Term, relation: ReadRelation, granted: Sequence[Premise], hypotheses: Sequence[Fact]
    ) -> list[Premise]:
        formulas = [premise.formula for premise in granted]
        named = [
            premise
            for premise in self.readable(fact for fact in hypotheses if fact.kind is Kind.CUSTOM)
            if not any(v in self.annotated or has_range(v, formulas) for v in premise.formula.free)
        ]
        customs = self.customs_for(goal, [*formulas, *(premise.formula for premise in named)])
        unknown = [v for v in self.found.scope.found("quantity") if v.parameters or v.name.startswith("⟦")]
        # A remark such as `(x \ne 0)` may be the range.
        has_no_range = self.around.has_prose and all(r.free.isdisjoint(goal.free) for r in relation.reasons)
        domain = customs.domain(
            [*unknown, *self.found.scope.found("object")], relation.inherits, has_no_range
        )
        found = without_repeats([*customs.granted(), *islice(domain, _MAX_CONDITIONS)])
        return named + [Premise(self.place, f"{worded(f)}: {why}", "custom", f) for f, why in found]

    def bounds_of_quantities(self, variables: set[Term]) -> list[Premise]:
        bounds = [fact for fact in self.found.scope.found("fact") if fact.free <= variables]
        return [Premise(self.place, text_of(bound), "custom", bound) for bound in bounds]

    def reading(self, goal: Term, relation: ReadRelation) -> Iterator[Premise]:
        yield from (self.premise(self.around.definitions[at]) for at, _, _ in relation.abbreviations)
        letters = {self.letter_of.get(v) for v in goal.free if v.type.result is INT}
        constants = [v for v in free_variables(*_averaged(goal) - self.annotated) if v.type.result is REAL]
        letters |= {self.letter_of.get(v) for v in constants}
        said = [f for f in self.around.types if f.sort in _SORTS_SHOWN and f.subjects & letters and f.text]
        yield from map(self.premise, said)
        yield from self.shapes(goal)
        for variable in constants:
            is_said = any(self.letter_of.get(variable) in fact.subjects for fact in said)
            if not is_said and not variable.name.startswith("⟦"):
                yield Premise(self.place, f"{variable.name} is not random", "custom")

    def shapes(self, goal: Term) -> Iterator[Premise]:
        """The reading that was taken, where the text leaves a choice."""
        scope, said = self.found.scope, self.around.letters_by_sort(only_written=True)
        arrays = [v for v in free_variables(goal) if v.type.result.value.name == "matrix"]
        letters = {self.letter_of.get(v) for v in arrays}
        yield from (
            self.premise(f)
            for f in self.around.types
            if f.sort in ("vector", "matrix") and f.text and f.subjects & letters
        )
        guessed = [
            v
            for v in arrays
            if self.letter_of.get(v) not in said["vector"] | said["matrix"] and v not in self.annotated
        ]
        guessed += [
            v
            for v in free_variables(goal)
            if v in scope.found("coefficient") and self.letter_of.get(v) not in scope.known.numbers
        ]
        if guessed:
            yield Premise(
                self.place, "; ".join(f"{v.name} : {v.type.result.value}" for v in guessed), "custom"
            )
        for op in (op for op in scope.found("norm") if op in _NORMS and parts_with(goal, (op,))):
            yield Premise(self.place, _NORMS[op], "custom")

    def presumed(self, goal: Term, formulas: Sequence[Term], reach: Letters) -> Iterator[Premise]:
        presumed = list(self.readable(f for f in self.around.presumed[:12] if f.subjects & reach))
        yield from (premise for premise in presumed if not premise.formula.free <= self.annotated)
        if (self.found.scope.found("endpoint") or has_entropy_term(goal)) and (needs := needs_of(goal)):
            yield Premise(self.place, _LIMIT_MEANT, "custom", all_of(needs))
        if self.around.has_prose:
            customs = self.customs_for(goal, [*formulas, *(premise.formula for premise in presumed)])
            for formula in customs.presumed():
                yield Premise(self.place, f"nothing says whether {text_of(formula)}", "custom", formula)

    def identical(self, hypotheses: Sequence[Fact], variables: set[Term]) -> Iterator[Term]:
        letters = {letter for fact in hypotheses if fact.kind is Kind.SAME_LAW for letter in fact.subjects}
        return (v for v in free_variables(*variables) if self.letter_of.get(v) in letters)

    def notes(self, goal: Term, granted: Sequence[Premise], quantities: set[Term]) -> Iterator[str]:
        averaged = _averaged(goal)
        own = [v for v in free_variables(goal) if v in self.letter_of and not v.name.startswith("⟦")]
        readings = {
            "integers": [v for v in own if v.type.result is INT],
            "random": [v for v in own if v.type.result is RANDOM],
            "constants": [v for v in own if v.type.result in (REAL, INT) and v in averaged],
        }
        yield from (f"read as {kind}: {', '.join(v.name for v in vs)}" for kind, vs in readings.items() if vs)
        annotations, tied = self.found.annotations.assumptions, self.tied_by_annotations
        for assumption, whole_file in annotations:
            if not whole_file and assumption.formula.free and not assumption.formula.free & tied:
                yield f"the assumption on line {assumption.place.line} is about nothing in this display"
        for family, member in self.stray_members([goal, *(premise.formula for premise in granted)]):
            quantities.add(family)
            yield f"{member} is one number here; for all of them, start the hypothesis with \\forall"

    def stray_members(self, formulas: Sequence[Term]) -> list[tuple[Term, str]]:
        """`a_i \\ge 0`, outside the sum over `i`, is meant of each `a_i` but read of one."""
        scope, used = self.found.scope, {v for formula in formulas for v in formula.free}
        keys = [(variable, key) for variable, key in scope.found("key") if variable in used]
        return [
            (family, key)
            for family, pattern in keys
            if pattern in scope.usage.families
            for variable, key in keys
            if not variable.parameters and key.startswith(pattern.partition("#")[0])
        ]


@lru_cache(maxsize=5_000)
def _ranges_of_families(formula: Term) -> tuple[tuple[Term, tuple[Term, Term]], ...]:
    """Each family that it speaks of for every index between two ends."""
    ranges = []
    for part in conjuncts(formula):
        limits = range_of(part) if part.op == "forall" else None
        if limits and limits[1] is not INFINITY:
            calls = parts_with(limits[2], ("call",))
            ranges += [(call.args[0], limits[:2]) for call in calls if call.args[1:] == part.args[:1]]
    return tuple(ranges)


def _first_member(hypothesis: Term, goal: Term) -> Term | None:
    """What it says of the first of some vectors. The search takes only the members that the step writes."""
    limits = range_of(hypothesis) if hypothesis.op == "forall" and not has_matrices(goal) else None
    if not limits or limits[1] is INFINITY or any(v.parameters for v in goal.free):
        return None
    low, high, body = limits
    return implies(le(low, high), substitute(body, {hypothesis.args[0]: low}))


@lru_cache(maxsize=5_000)
def _letters_named(quantity: Term) -> Letters:
    written = re.sub(r"#\d+", "0", name_to_latex(quantity.name))
    nodes = laid_out(written, Place())
    return letters_in(nodes) | frozenset(
        re.findall(r"\\[A-Za-z]+|[A-Za-z]", written)
        if any(node.kind == "error" for node in walk(nodes))
        else ()
    )


def _averaged(formula: Term) -> set[Term]:
    return {v for part in parts_with(formula, ("E", "Pr", "given", "matrix_mean")) for v in part.free}
