"""Turns a claim about unknown functions and random variables into problems about numbers alone.

An unknown function becomes a few table entries or the coefficients of a closed form. The probability space
becomes a few outcomes, each with its own copy of every random variable.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce

from pacsym.numeric.points import Outcome, Point, Setting, Table, World
from pacsym.refuter.candidates import put_in, rational_at
from pacsym.sampling.draws import sample
from pacsym.sampling.floats import unknowns
from pacsym.terms.logic import all_of, conjuncts, eq, finite_range, le, lt, range_of
from pacsym.terms.operators import BINDERS, OUTCOME_BINDERS
from pacsym.terms.recurrences import Recurrence, recurrence_in
from pacsym.terms.substitution import function, substitute
from pacsym.terms.term import FALSE, ONE, TRUE, ZERO, Term, app, free_variables, num, subterms, var
from pacsym.terms.types import EVENT, INT, REAL, Type

_LONGEST_UNROLLING = 12
_LARGEST_TERM = 4_000
_MOST_COINS = 4
_MOST_EVENTS = 5
_SMOOTH = ("integral", "tail_integral", "series", "integrable", "tail_integrable", "tail_summable")
_UNROLLED = {"sum": "+", "prod": "*", "maximum": "max", "minimum": "min"}
_Quantity = tuple[Term, tuple[Term, ...]]  # a random variable or an event, and its index if it has one


class _Unwieldy(Exception):
    pass


@dataclass(frozen=True)
class Problem:
    """Core facts and a goal, and what each variable of the claim is in terms of their numeric variables."""

    facts: tuple[Term, ...]
    goal: Term
    scalars: Mapping[Term, Term]
    forms: Mapping[Term, Term] = field(default_factory=dict)
    weights: tuple[Term, ...] = ()
    # The value of a variable or a call, at an outcome or at all (None).
    cells: Mapping[tuple[int | None, Term, tuple[Term, ...]], Term] = field(default_factory=dict)
    tabled: tuple[Term, ...] = ()  # the unknown functions, events and random variables that the cells fill
    rules: Mapping[Term, Term] = field(default_factory=dict)  # the recurrence that a sequence follows

    @property
    def variables(self) -> frozenset[Term]:
        parts = [*self.facts, self.goal, *self.scalars.values(), *self.weights, *self.cells.values()]
        coefficients = [form.args[-1].free.difference(form.args[:-1]) for form in self.forms.values()]
        return frozenset().union(*[part.free for part in parts], *coefficients)

    def world(self, values: Point) -> World | None:
        """The point of the claim that these values of the numeric variables stand for."""
        settings = {v: values[v] if term is v else term.value for v, term in self.scalars.items()}
        if not self.forms and not self.tabled:
            return World(settings)
        for unknown, form in self.forms.items():
            coefficients = {v: x for v, x in values.items() if v not in form.args[:-1]}
            settings[unknown] = function(form.args[:-1], put_in(form.args[-1], coefficients))
        entries: dict[tuple[int | None, Term], dict[tuple[Fraction, ...], Fraction]] = {}
        for (outcome, unknown, arguments), cell in self.cells.items():
            *key, value = [rational_at(term, values) for term in (*arguments, cell)]
            if value is not None and None not in key:
                table = entries.setdefault((outcome, unknown), {})
                table.setdefault(tuple(x or Fraction(0) for x in key), value)

        def setting(outcome: int | None, unknown: Term) -> Setting:
            found = entries.get((outcome, unknown), {})
            if not unknown.parameters:
                return found.get((), Fraction(0))
            return Table(dict(sorted(found.items())), rule=self.rules.get(unknown))

        settings.update({unknown: setting(None, unknown) for unknown in self.tabled if not unknown.is_random})
        weights = [rational_at(weight, values) or Fraction(0) for weight in self.weights]
        if weights and (sum(weights) != 1 or min(weights) < 0):
            return None
        random = [unknown for unknown in self.tabled if unknown.is_random]
        outcomes = [Outcome(w, {x: setting(k, x) for x in random}) for k, w in enumerate(weights) if w]
        return World(settings, tuple(outcomes))


@lru_cache(maxsize=20_000)
def _is_abstract(term: Term) -> bool:
    """Whether it mentions an unknown function or the probability space."""
    if term.op in OUTCOME_BINDERS or term.is_random or term.parameters:
        return True
    return any(map(_is_abstract, term.args[:1] if term.op == "defined" else term.args))


class _Grounder:
    """Grounds formulas in a space of one of three kinds.

    - A number of outcomes, at which anything may happen.
    - With `coins`: each of these random quantities takes two values, independently of the others.
    - With `coins` that are events and `atoms`: an outcome, of any weight, for each way they can turn out.
    """

    def __init__(self, outcomes: int = 0, coins: tuple[_Quantity, ...] = (), atoms: bool = False) -> None:
        self.coins, self.atoms = coins, atoms
        self.cells: dict[tuple[int | None, Term, tuple[Term, ...]], Term] = {}
        self.rules: dict[Term, Recurrence] = {}
        self.two_valued: dict[_Quantity, list[Term]] = {}
        self.names: dict[object, Term] = {}
        self.done: dict[tuple[Term, int | None], Term] = {}
        outcomes = 1 << len(coins) if coins else outcomes
        if coins and not atoms:
            chances = [self._named(("chance", k), REAL) for k in range(len(coins))]
            sides = [[p if k >> bit & 1 else 1 - p for bit, p in enumerate(chances)] for k in range(outcomes)]
            self.weights = [reduce(Term.__mul__, factors) for factors in sides]
            self.facts = [fact for p in chances for fact in (lt(0, p), lt(p, 1))]
        else:
            free = [self._named(("weight", k), REAL) for k in range(outcomes - 1)]
            self.weights = [reduce(Term.__sub__, free, ONE), *free][:outcomes]
            self.facts = [(le if atoms else lt)(0, weight) for weight in self.weights]

    def _named(self, key: object, sort: Type) -> Term:
        return self.names.setdefault(key, var(f"@{len(self.names):03}", sort))

    def formula(self, formula: Term) -> Term:
        return self.ground(app("surely", formula) if formula.is_random else formula, None)

    def ground(self, term: Term, outcome: int | None) -> Term:
        if not _is_abstract(term):
            return term
        key = term, outcome if term.is_random else None
        if key not in self.done:
            self.done[key] = self._ground(*key)
            if self.done[key].size > _LARGEST_TERM:
                raise _Unwieldy
        return self.done[key]

    def _ground(self, term: Term, outcome: int | None) -> Term:
        outcomes = range(len(self.weights))
        match term.op, term.args:
            case "var", _:
                return self._cell(outcome, term, ())
            case "call", (unknown, *arguments):
                given = tuple(_folded(self.ground(argument, outcome)) for argument in arguments)
                if unknown in self.rules:
                    return self._term_of(self.rules[unknown], given[0])
                return self._cell(outcome if unknown.is_random else None, unknown, given)
            case "Pr" | "E", (inside,):
                quantity = app("indicator", inside) if term.op == "Pr" else inside
                parts = [(self.weights[k], _folded(self.ground(quantity, k))) for k in outcomes]
                shares = [weight if x is ONE else weight * x for weight, x in parts if x is not ZERO]
                return reduce(Term.__add__, shares or [ZERO])
            case "surely", (inside,) if self.atoms:
                kept = [_folded(app("indicator", self.ground(inside, k))) for k in outcomes]
                return all_of(le(w, x) for w, x in zip(self.weights, kept, strict=True) if x is not ONE)
            case "surely", (inside,):
                return all_of(self.ground(inside, k) for k in outcomes)
            case "forall", _ if (rule := recurrence_in(term)) and self.rules.get(rule.sequence) == rule:
                return TRUE
            case "has_mean" | "independent", _:  # left to the exact evaluator
                for k, part in itertools.product(outcomes, _instances(term) or ()):
                    self.ground(part, k)
                return TRUE if term.op == "has_mean" else app("converges", var("@"), ZERO)
        if term.op not in BINDERS:
            return term.with_args(tuple(self.ground(arg, outcome) for arg in term.args))
        if (instances := _instances(term)) is None:
            raise _Unwieldy
        return _joined(term, [self.ground(instance, outcome) for instance in instances])

    def _term_of(self, rule: Recurrence, n: Term) -> Term:
        first = _folded(rule.low + rule.shift)
        if n.op != "num" or first.op != "num" or n.value - first.value >= _LONGEST_UNROLLING:
            raise _Unwieldy
        if n.value < first.value:
            return self._cell(None, rule.sequence, (n,))
        value = self.ground(substitute(rule.value, {rule.index: num(n.value - rule.shift)}), None)
        return self.cells.setdefault((None, rule.sequence, (n,)), value)

    def _cell(self, outcome: int | None, unknown: Term, arguments: tuple[Term, ...]) -> Term:
        side = outcome
        if outcome is not None and (unknown, arguments) in self.coins:
            side = outcome >> self.coins.index((unknown, arguments)) & 1
            if self.atoms:
                self.cells[outcome, unknown, arguments] = num(side)
                return TRUE if side else FALSE
        if side is not None and (pair := self.two_valued.get((unknown, arguments))):
            bit = list(self.two_valued).index((unknown, arguments)) % 2 if len(self.weights) > 2 else 0
            value = self.ground(pair[side >> (0 if self.coins else bit) & 1], None)
            return self.cells.setdefault((outcome, unknown, arguments), value)
        sort = INT if unknown.type.result in (INT, EVENT) else REAL
        value = self._named((side, unknown, arguments), sort)
        if (outcome, unknown, arguments) not in self.cells:
            if unknown.type.result is EVENT:
                self.facts += [le(0, value), le(value, 1)]
            # Equal arguments must give equal values.
            for (place, other, known), theirs in reversed(self.cells.items()):
                if (place, other) == (outcome, unknown) and any(x.free for x in (*known, *arguments)):
                    same = app("indicator", all_of(map(eq, arguments, known)))
                    value = same * theirs + (1 - same) * value if theirs.size < 40 else value
            self.cells[outcome, unknown, arguments] = value
        value = self.cells[outcome, unknown, arguments]
        return lt(0, value) if unknown.type.result is EVENT else value


def _two_valued(fact: Term) -> Iterator[tuple[_Quantity, list[Term]]]:
    """The random quantities that the fact confines to two constants, which no draw would hit by chance."""
    if fact.op in ("and", "surely", "forall"):
        for part in (_instances(fact) or ()) if fact.op == "forall" else fact.args:
            yield from _two_valued(part)
    elif fact.op == "or" and [option.op for option in fact.args] == ["=", "="]:
        (x, a), (y, b) = (sorted(option.args, key=lambda side: not side.is_random) for option in fact.args)
        if x is y and x.is_random and x.op in ("var", "call") and not (a.is_random or b.is_random):
            unknown, *arguments = x.args or (x,)
            yield (unknown, tuple(map(_folded, arguments))), [a, b]


def _folded(term: Term) -> Term:
    value = None if term.free else rational_at(term, {})
    return term if value is None else num(value)


def _limits(binder: Term) -> tuple[Term, Term, Term] | None:
    if binder.op == "forall":
        return range_of(binder)
    has_range = binder.op in (*_UNROLLED, "argmin", "independent")
    return (binder.args[2], binder.args[3], binder.args[1]) if has_range else None


def _instances(binder: Term) -> list[Term] | None:
    if binder.op == "iterate":
        count, value = _folded(binder.args[2]), binder.args[3]
        if count.op != "num" or not 0 <= count.value <= _LONGEST_UNROLLING:
            return None
        for _ in range(int(count.value)):
            value = substitute(binder.args[1], {binder.args[0]: value})
            if value.size > _LARGEST_TERM:
                return None
        return [value]
    if (limits := _limits(binder)) is None:
        return None
    low, high = _folded(limits[0]), _folded(limits[1])
    if low.op != "num" or high.op != "num" or high.value - low.value >= _LONGEST_UNROLLING:
        return None
    indices = range(int(low.value), int(high.value) + 1)
    return [substitute(limits[2], {binder.args[0]: num(i)}) for i in indices]


def _joined(binder: Term, parts: list[Term]) -> Term:
    if binder.op == "forall":
        return all_of(parts)
    if not parts:
        return {"sum": ZERO, "prod": ONE}.get(binder.op, ONE / ZERO)
    if binder.op != "argmin":
        return reduce(lambda left, right: app(_UNROLLED[binder.op], left, right), parts)
    position = binder.args[2]
    for k, part in enumerate(parts[1:], 1):
        first_least = [lt(part, x) if j < k else le(part, x) for j, x in enumerate(parts) if j != k]
        position = position + k * app("indicator", all_of(first_least))
    return position


def _sizes(facts: tuple[Term, ...], goal: Term, most: int) -> list[dict[Term, Term]]:
    """Small values for the variables that say how long the sums over unknown functions are."""
    formulas = (*facts, goal)
    binders = [term for term in subterms(*formulas) if term.op in BINDERS and _is_abstract(term)]
    limits = [term.args[2:3] if term.op == "iterate" else (_limits(term) or ())[:2] for term in binders]
    recurring = {rule.sequence for term in binders if (rule := recurrence_in(term))}
    calls = [term for term in subterms(*formulas) if term.op == "call"]
    limits += [call.args[1:] for call in calls if call.args[0] in recurring]
    free = free_variables(*formulas)
    sizes = [v for v in free if not _is_abstract(v) and any(v in x.free for pair in limits for x in pair)]
    if not sizes:
        return [{}]
    numeric = [part for fact in facts for part in conjuncts(fact) if not _is_abstract(part)]
    points = sample(numeric, sizes, 400)
    rows = {tuple(row) for row in zip(*[points.columns[v][0].round().tolist() for v in sizes], strict=True)}
    # Two or three terms show most faults; one or none show the rest.
    ranked = sorted(rows, key=lambda row: (abs(max(row) - min(*row, 1) - 1.2), sum(map(abs, row)), row))
    return [{v: num(int(x)) for v, x in zip(sizes, row, strict=True)} for row in ranked[:most]]


def _closed_form(unknown: Term, shape: int) -> Term:
    sorts = enumerate(unknown.parameters)
    parameters = tuple(var(f"{'i' if sort is INT else 'x'}{k or ''}", sort) for k, sort in sorts)
    a, b = (var(f"@{unknown.name} {k}", unknown.type.result) for k in range(2))
    x = reduce(Term.__add__, parameters)
    shapes = [a + b * x, a + b * x**2, a + b * app("abs", x)]
    if unknown.type.result is REAL:
        shapes[2:] = [a * app("exp", -x) + b * app("exp", -2 * x)]
    return function(parameters, shapes[shape])


def problems(facts: tuple[Term, ...], goal: Term, thorough: bool) -> Iterator[Problem]:
    """Numeric problems whose counterexamples are the claim's, the smallest first."""
    variables = free_variables(*facts, goal)
    scalars = {v: v for v in variables if not _is_abstract(v)}
    if not any(map(_is_abstract, (*facts, goal))):
        yield Problem(facts, goal, scalars)
        return
    parts = [part for fact in facts for part in conjuncts(fact)]
    endless = dict.fromkeys(part for part in parts if part.op == "forall" and not finite_range(part))
    rules = {rule.sequence: part for part in endless if (rule := recurrence_in(part))}
    if len(rules) < len(endless):
        return  # no point could be confirmed
    loops = [term for term in subterms(*facts, goal) if term.op in _SMOOTH]
    smooth = [v for v in variables if v.parameters and not v.is_random and any(v in t.free for t in loops)]
    for shape in range(3 if smooth and thorough else 1):
        forms = {unknown: _closed_form(unknown, shape) for unknown in smooth}
        *shaped, shaped_goal = [substitute(formula, forms) for formula in (*facts, goal)]
        tabled = tuple(v for v in variables if _is_abstract(v) and v not in forms)
        for sizes in _sizes(tuple(shaped), shaped_goal, 4 if thorough else 1):
            formulas = [substitute(formula, sizes) for formula in (*shaped, shaped_goal)]
            for grounder, (*ground, last) in _spaces(formulas, thorough):
                known = (*grounder.facts, *ground)
                if all(part.op == "var" for part in unknowns(last) or ()):
                    weights = tuple(grounder.weights)
                    settings = {**scalars, **sizes}
                    yield Problem(known, last, settings, forms, weights, grounder.cells, tabled, rules)


def _spaces(formulas: list[Term], thorough: bool) -> Iterator[tuple[_Grounder, list[Term]]]:
    parts = [part for formula in formulas[:-1] for part in conjuncts(formula)]

    def grounded(grounder: _Grounder) -> list[tuple[_Grounder, list[Term]]]:
        grounder.two_valued = dict(pair for part in parts for pair in _two_valued(part))
        grounder.rules = {rule.sequence: rule for rule in map(recurrence_in, parts) if rule}
        try:
            return [(grounder, [grounder.formula(formula) for formula in formulas])]
        except _Unwieldy:
            return []

    if not any(term.op in OUTCOME_BINDERS or term.is_random for term in subterms(*formulas)):
        yield from grounded(_Grounder())
        return
    smallest = _Grounder(2)
    spaces = grounded(smallest)
    random_cells = [(unknown, at) for outcome, unknown, at in smallest.cells if outcome is not None]
    coins = tuple(dict.fromkeys(random_cells))
    product = grounded(_Grounder(coins=coins)) if spaces and 1 < len(coins) <= _MOST_COINS else []
    if any(term.op == "independent" for term in subterms(*formulas[:-1])):
        yield from product or spaces
        return
    yield from spaces
    if thorough:
        even = _Grounder(4)
        even.weights, even.facts = [num(Fraction(1, 4))] * 4, []
        yield from grounded(even)
    if thorough and 0 < len(coins) <= _MOST_EVENTS and all(unknown.is_formula for unknown, _ in coins):
        yield from grounded(_Grounder(coins=coins, atoms=True))
    elif thorough:
        yield from grounded(_Grounder(3))
        yield from product
        yield from grounded(_Grounder(5))
