"""Chooses, for each step, the earlier relations that may give it. They are found by what they mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from pacsym.language.setting import Earlier
from pacsym.notation.latex_names import name_to_latex
from pacsym.notes.arrays.sizes import INVENTED
from pacsym.notes.context.facts import Kind
from pacsym.notes.context.in_force import FactsInForce, Frame
from pacsym.notes.formulas.term_parts import parts_with
from pacsym.notes.steps.settings import StepInSetting
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import all_of, forall, implies
from pacsym.terms.substitution import SubstitutionError, alpha_normal, fits, function, retyped, substitute
from pacsym.terms.term import RELATIONS, TRUE, Term, app, free_variables, subterms, var
from pacsym.terms.types import INT, REAL
from pacsym.terms.unification import type_values

MAX_CHOSEN = 4  # for the step's own parts; and half as many again for the parts that those bring
MAX_GENERAL = 3
_MAX_FOR_A_PART = 60
_ARITHMETIC = frozenset(
    {"+", "-", "*", "/", "neg", "^", "num", "e", "pi", "oo", "and", "implies", *RELATIONS}
    | {"same", "plus", "difference", "opposite", "scale", "scale_right", "divide", "zero", "identity"}
)


@dataclass(eq=False)
class IndexEntry:
    """A relation that has been read, or the two ends of a chain of them."""

    numbers: tuple[int, ...]
    formula: Term
    placed: Sequence[StepInSetting]
    frames: Sequence[Frame]
    introduced: Mapping[str, int]
    arbitrary: Collection[str]
    names: Collection[str] = ()  # its labels, and the words of its theorem's title
    is_statement: bool = False
    is_asserted: bool = True
    is_hidden: bool = False  # a statement, during its own proof
    general: Claim | None = None

    def __post_init__(self) -> None:
        self.parts, self.sides = _parts(self.formula), _sides(self.formula)


@lru_cache(maxsize=5_000)
def _parts(formula: Term) -> frozenset[Term | str]:
    """A variable goes by its name, since two displays may give it two sorts."""
    free = formula.free
    inner = [p for p in subterms(formula) if p.op not in _ARITHMETIC and p.op != "var" and p.free <= free]
    quantities = [alpha_normal(part) for part in inner if part.free and not part.is_formula]
    return frozenset([*(v.name for v in free if not v.name.startswith(INVENTED)), *quantities])


@lru_cache(maxsize=5_000)
def _sides(formula: Term) -> frozenset[Term]:
    formula = formula.args[1] if formula.op == "implies" else formula
    sides = formula.args if formula.op in (*RELATIONS, "same") else ()
    return frozenset(alpha_normal(side) for side in sides if side.free)


@lru_cache(maxsize=5_000)
def _shape(formula: Term) -> frozenset[str]:
    operators = {part.name if part.op == "defined" else part.op for part in subterms(core(formula))}
    return frozenset(operators - _ARITHMETIC - {"var", "call"})


@lru_cache(maxsize=5_000)
def _restated(
    formula: Term,
    conditions: tuple[Term, ...],
    assumptions: tuple[Term, ...],
    own: tuple[Term, ...],
    choices: tuple[tuple[str, Term], ...],
) -> tuple[Term | None, tuple[tuple[Term, Term], ...]]:
    """The relation under its conditions, in a later step's `own` variables; and the values put in."""
    # A quantity may have two types in one step, as f(#1) has at an index and at a real.
    variables, chosen = {v.name: v for v in sorted(own, key=formula.free.__contains__)}, dict(choices)
    for condition in reversed(dict.fromkeys(all_of([condition]) for condition in conditions)):
        formula = implies(condition, formula)
    old = free_variables(formula, *assumptions)
    pairs = [(v.type, variables[v.name].type) for v in old if v.type.free and v.name in variables]
    invented = [size for v in old for size in v.type.free if size.name.startswith(INVENTED)]
    sizes = type_values(pairs, invented)
    values = dict(sizes)
    for variable in (variable for variable in old if variable not in sizes):
        shaped = retyped(variable, sizes)
        value = chosen.get(variable.name) or variables.get(variable.name, shaped)
        if value is not variable and (value is shaped or fits(shaped, value)):
            values[variable] = _as_value(value)
    try:
        here = substitute(formula, values)
    except SubstitutionError:
        return None, ()
    has_other_sort = any(variables.get(v.name, v) is not v for v in here.free)
    return None if has_other_sort else here, tuple(values.items())


def _as_value(term: Term) -> Term:
    places = tuple(var(f"#{n}", sort) for n, sort in enumerate(term.parameters))
    return function(places, app("call", term, *places)) if places else term


def general_claim(placed: StepInSetting) -> Claim | None:
    """What a statement says of any values of its letters, if it is understood in full."""
    step = placed.step
    if step.formula is None or step.quantities or placed.doubts or placed.is_restricted:
        return None
    needs = definedness(core(step.formula))
    return Claim((*placed.assumptions, *[needs] * (needs is not TRUE)), step.formula)


@dataclass
class RelationIndex:
    context: FactsInForce
    _by_part: defaultdict[Term | str, list[IndexEntry]] = field(default_factory=lambda: defaultdict(list))
    _by_name: defaultdict[str, list[IndexEntry]] = field(default_factory=lambda: defaultdict(list))
    _general: list[IndexEntry] = field(default_factory=list)

    def add(self, record: IndexEntry) -> None:
        for part in record.parts:
            self._by_part[part].append(record)
        for name in record.names:
            self._by_name[name].append(record)
        self._general += [record] * (record.general is not None)

    def knows(self, name: str) -> bool:
        return name in self._by_name

    def choose(
        self,
        placed: StepInSetting,
        names: Sequence[str],
        choices: Mapping[str, Term],
        within: Frame | None = None,
    ) -> tuple[Earlier, ...]:
        """`names` are those that the step cites. The relations `within` a proof that has ended count too."""
        step = placed.step
        assert step.formula
        variables = tuple(free_variables(step.formula, *placed.assumptions))
        cited = [r for name in names for r in self._by_name.get(name, [])[-6:] if not r.is_hidden]
        chosen = dict.fromkeys(cited[-8:])
        wanted, sides = set(_parts(step.formula)), _sides(step.formula)
        for count in (MAX_CHOSEN, MAX_CHOSEN // 2):
            scores = self._scores(wanted, sides, within)
            best = sorted((r for r in scores if r not in chosen), key=lambda r: (-scores[r], -r.numbers[-1]))
            chosen |= dict.fromkeys(best[:count])
            sides = frozenset[Term]().union(*[record.sides for record in chosen]) - sides
            wanted = set().union(*[record.parts for record in chosen]) - wanted
        shape = _shape(step.formula)
        general = [record for record in self._general[-_MAX_FOR_A_PART:] if not record.is_hidden]
        alike = [record for record in general if set() < _shape(record.formula) <= shape]
        chosen |= dict.fromkeys(alike[-MAX_GENERAL:])
        found = [
            self._as_here(record, step.formula, variables, choices, record in cited, within)
            for record in chosen
        ]
        return tuple(sorted(found, key=lambda earlier: earlier.numbers))

    def _scores(
        self, wanted: set[Term | str], sides: frozenset[Term], within: Frame | None
    ) -> dict[IndexEntry, float]:
        scores: defaultdict[IndexEntry, float] = defaultdict(float)
        latest = {record for part in wanted for record in self._by_part.get(part, [])[-_MAX_FOR_A_PART:]}
        in_sight = {record: _is_in_sight(record, within) for record in latest}
        for part in sorted(wanted, key=lambda part: part if isinstance(part, str) else f" {part.digest}"):
            records = [r for r in self._by_part.get(part, [])[-_MAX_FOR_A_PART:] if in_sight[r]]
            is_letter = isinstance(part, str) and not part.startswith("⟦")
            for record in records:
                scores[record] += (1 if is_letter else 3) / len(records) ** 0.5
        return {
            record: (score + 2 * len(sides & record.sides)) / (2 + len(record.parts - wanted)) ** 0.5
            for record, score in scores.items()
        }

    def _as_here(
        self,
        record: IndexEntry,
        goal: Term,
        own: tuple[Term, ...],
        choices: Mapping[str, Term],
        is_cited: bool,
        within: Frame | None,
    ) -> Earlier:
        conditions = tuple(self._conditions(record))
        assumptions = tuple([a for placed in record.placed for a in placed.assumptions])
        running = [v for v in _running(record, goal) if v.name not in choices]
        others = [c for c in conditions if c not in assumptions or c.free.isdisjoint(running)]
        formula = implies(all_of(others), record.formula) if running and others else record.formula
        for variable in running:
            formula = forall(
                variable, implies(all_of([a for a in assumptions if variable in a.free]), formula)
            )
        conditions = () if running else conditions
        here, values = _restated(formula, conditions, assumptions, own, tuple(choices.items()))
        usable = here if record.is_asserted and self._means_the_same(record, within) else None
        return Earlier(record.numbers, usable, values, record.general, is_cited, bool(running))

    def _conditions(self, record: IndexEntry) -> Iterator[Term]:
        """The hypotheses under which it was said, and which are no longer in force."""
        for placed in record.placed:
            for premise in (*placed.setting.granted, *placed.idle):
                fact = placed.sources.get(premise)
                has_ended = fact is not None and not self.context.grants(fact)
                if premise.role != "custom" and (fact is None or has_ended):
                    yield premise.formula

    def _means_the_same(self, record: IndexEntry, within: Frame | None) -> bool:
        """Whether its letters, and all that was not understood of them, are still what they were."""
        context = self.context
        in_proof = within is not None and within in record.frames
        is_absurd = any(frame.by_contradiction and not frame.is_open for frame in record.frames)
        if is_absurd or any(placed.is_restricted for placed in record.placed):
            return False
        for placed in record.placed:
            is_opaque = bool(placed.step.quantities) or placed.floating
            if not in_proof and not all(map(context.holds, placed.held)):
                return False
            changed = {x for x in placed.letters if context.introduced_at(x) != record.introduced.get(x, 0)}
            definitions = [fact for fact in placed.sources.values() if fact.kind is Kind.DEFINITION]
            is_stale = changed if placed.floating else changed & placed.hidden
            if not in_proof and is_opaque and (is_stale or not all(map(context.holds, definitions))):
                return False
            if not in_proof and not record.is_statement and changed.difference(record.arbitrary):
                return False
        return True


def _running(record: IndexEntry, goal: Term) -> Iterator[Term]:
    """The letters that were arbitrary there, and that the step sums over or gives other values."""
    bound = {variable.name for part in subterms(goal) for variable in part.bound}
    families = {part.args[0].name for part in parts_with(goal, ("call",))}
    calls = [part for part in parts_with(record.formula, ("call",)) if part.args[0].name in families]
    indices = {v for part in calls for argument in part.args[1:] for v in argument.free if v.type is INT}
    doubted = {letter for placed in record.placed for fact in placed.doubts for letter in fact.subjects}
    for variable in free_variables(record.formula):
        letter = name_to_latex(variable.name)
        is_any = letter in record.arbitrary or (letter in "ijkt" and not record.introduced.get(letter))
        is_apart = variable.type in (INT, REAL) and all(v.name != variable.name for v in goal.free)
        if is_any and is_apart and letter not in doubted and (variable.name in bound or variable in indices):
            yield variable


def _is_in_sight(record: IndexEntry, within: Frame | None) -> bool:
    """What was said in an example or in another proof is used only where it is cited."""
    if record.is_hidden:
        return False
    closed = [frame for frame in record.frames if not frame.is_open]
    if record.is_statement:
        closed = [frame for frame in closed if frame.kind != "theorem"]
    return within in record.frames or all(frame.kind in ("section", "item", "definition") for frame in closed)
