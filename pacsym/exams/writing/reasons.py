"""Why a proved step holds, in a teacher's words. A certificate is no model answer, so this looks anew."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import mul

from pacsym.errors import PacsymError
from pacsym.exams.material.certifier import Certifier, Proved, Uncertified
from pacsym.exams.material.points import SamplePoints, sample
from pacsym.exams.material.theorems import ORDERS, differing_parts, printed_size, visible_parts
from pacsym.exams.question import KeyFact
from pacsym.exams.text import Phrasebook, Text, listed
from pacsym.exams.writing.setting import chained
from pacsym.exams.writing.slips import replaced
from pacsym.terms.claim import LIBRARY_PREFIX, Induction
from pacsym.terms.core import expanded
from pacsym.terms.logic import eq, le, lt
from pacsym.terms.term import ONE, ZERO, Term, app, free_variables, num, subterms, var

SAY = Phrasebook("reasons")
_NAMED = {
    "binomial_theorem binomial_sum binomial_sum_one": SAY.binomial_theorem,
    "pascal": SAY.pascal,
    "cauchy_schwarz": SAY.cauchy_schwarz,
    "sum_telescope sum_ge_telescope": SAY.telescoping,
    "sum_split": SAY.splitting,
    "sum_le prod_le": SAY.termwise,
    "fundamental_theorem": SAY.integrating,
}
_SLOPES = {"increasing", "decreasing", "strictly_increasing", "strictly_decreasing", "concave_above_an_end"}
_PLAIN_FACTOR = 13  # symbols in a factor whose sign a student can see
_MONOTONE = {"+", "-", "*", "/", "neg", "exp", "log", "log2", "logb", "sqrt", "floor", "ceil", "min", "max"}
_POLYNOMIAL = {"var", "num", "+", "-", "*", "/", "neg", "^"}


@dataclass(frozen=True)
class Reason:
    text: Text  # it follows "this holds"
    facts: tuple[KeyFact, ...] = ()
    complete: bool = True  # a student could finish the argument from it


def reason_for(step: Proved, certifier: Certifier) -> Reason:
    formula = expanded(step.formula)
    library = {name.removeprefix(LIBRARY_PREFIX) for name in step.lemmas if name.startswith(LIBRARY_PREFIX)}
    for hint in step.statement.hints:
        if isinstance(hint, Induction):
            return Reason(SAY.by_induction(variable=hint.variable), complete=False)
    if own := [name for name in step.lemmas if not name.startswith(LIBRARY_PREFIX)]:
        return Reason(SAY.by_theorem(name=listed(own)), complete=False)
    if named := [words for names, words in _NAMED.items() if library.intersection(names.split())]:
        # Which bound is integrated is the whole point, and the certificate does not say it plainly.
        complete = formula.op == "=" or "fundamental_theorem" not in library
        return Reason(SAY.by(what=listed(named[:2])), complete=complete)
    if not formula.free:
        return Reason(SAY.by_value)
    points = sample(step.assumptions, formula)
    given = [*step.assumptions, *(earlier.formula for earlier in step.used)]
    if formula.op == "=":
        return _for_equality(formula, given, library)
    if found := _Explainer(step, given, points, certifier).for_inequality(step.formula):
        return found
    if library & _SLOPES:
        return Reason(SAY.by_slope, complete=False)
    relevant = chained([fact for fact in given if fact.free & formula.free])
    return Reason(SAY.consequence(facts=listed(relevant)) if relevant else SAY.directly, complete=False)


def _for_equality(formula: Term, given: Sequence[Term], library: set[str]) -> Reason:
    if library & {"sum_const", "prod_const"}:
        return Reason(SAY.constant(what=SAY.factors if "prod_const" in library else SAY.terms))
    if equalities := [fact for fact in given if fact.op == "=" and fact.free & formula.free]:
        return Reason(SAY.since(fact=listed(equalities)))
    if _is_rational(formula):
        return Reason(SAY.by_algebra)
    lawful = {*_POLYNOMIAL, "=", "e", "pi", "exp", "log", "log2", "logb", "sqrt"}
    if all(part.op in lawful for part in subterms(formula)):
        return Reason(SAY.by_laws)
    return Reason(SAY.directly, complete=False)


def _is_rational(relation: Term) -> bool:
    return all(
        part.op in _POLYNOMIAL and (part.op != "^" or (part.args[1].op == "num" and part.args[1].is_integer))
        for part in subterms(*relation.args)
    )


@dataclass(frozen=True)
class _Explainer:
    step: Proved
    given: Sequence[Term]
    points: SamplePoints
    certifier: Certifier

    def for_inequality(self, formula: Term) -> Reason | None:
        if found := self._by_one_swap(formula) or self._by_factoring(formula):
            return found
        for left, right in differing_parts(*formula.args)[:0:-1]:
            for core in (le(left, right), le(right, left)):
                if self.points.seems_true(core) and (inner := self._by_factoring(core)):
                    with suppress(Uncertified):
                        fact = self.certifier.true(self.step.assumptions, core)
                        is_plain = printed_size(core) < _PLAIN_FACTOR and len(inner.facts) == 1
                        text = SAY.since(fact=core) if is_plain else SAY.enough(fact=core, reason=inner.text)
                        return Reason(text, (fact, *inner.facts))
        return None

    def _by_one_swap(self, formula: Term) -> Reason | None:
        """A known inequality that, made an equality, makes the two sides the same."""
        for shown in dict.fromkeys((formula, expanded(formula))):
            for side, other in (shown.args, shown.args[::-1]):
                for old, new, text in self._swaps(side, other):
                    if self.points.agree(replaced(side, old, new), other):
                        return Reason(text)
        return None

    def _swaps(self, side: Term, other: Term) -> Iterator[tuple[Term, Term, Text]]:
        parts = visible_parts(side)
        for fact in self.given:
            for old, new in (fact.args, fact.args[::-1]) if fact.op in ORDERS else ():
                if old.free and self._is_monotone(side, old) and (new.free or not old.free & other.free):
                    solved = old.op == "var" and old not in other.free and expanded(new).size > 3
                    plain = not solved or new in visible_parts(other) or fact not in self.step.assumptions
                    yield old, new, SAY.since(fact=fact) if plain else SAY.threshold(fact=fact, variable=old)
        taken = {variable.name for variable in free_variables(side, other, *self.given)}
        t = var(next((name for name in "tuvz" if name not in taken), "theta"))
        for part in dict.fromkeys(parts):
            match part.op, part.args:
                case "+" | "-", (a, b) if a is ONE or (b is ONE and part.op == "+"):
                    value = a if a is not ONE else b if part.op == "+" else -b
                    rule = SAY.classical(inequality=le(1 + t, app("exp", t)), value=eq(t, value))
                    yield part, app("exp", value), rule
                case "log", (a,):
                    yield part, a - 1, SAY.classical(inequality=le(app("log", t), t - 1), value=eq(t, a))
                case "ceil", (a,):
                    yield part, a, SAY.since(fact=le(a, part))
                    yield part, a + 1, SAY.since(fact=lt(part, a + 1))
                case "floor", (a,):
                    yield part, a, SAY.since(fact=le(part, a))
                    yield part, a - 1, SAY.since(fact=lt(a - 1, part))
                case "sqrt", (a,) if a.op == "+":
                    spread = app("sqrt", a.args[0]) + app("sqrt", a.args[1])
                    yield part, spread, SAY.since(fact=le(part, spread))

    def _is_monotone(self, side: Term, inner: Term) -> bool:
        """Whether it occurs once, with no square of either sign or the like around it."""
        side, inner = expanded(side), expanded(inner)
        around = [part for part in subterms(side) if part is not inner and inner in subterms(part)]
        return visible_parts(side).count(inner) == 1 and all(
            self.points.seems_true(le(0, part.args[0])) if part.op == "^" else part.op in _MONOTONE
            for part in around
        )

    def _by_factoring(self, formula: Term) -> Reason | None:
        """The difference of the sides, as a product of factors that are plainly not negative."""
        small, large = formula.args if formula.op[0] == "<" else formula.args[::-1]
        difference = large if small is ZERO else large - small
        if not _is_rational(expanded(formula)):
            return None
        with suppress(PacsymError, Uncertified):
            product, factors = _factored(difference, self.points)
            if product is expanded(difference) or any(printed_size(f) > _PLAIN_FACTOR for f in factors):
                return None
            signs = [app(">" if formula.op in ("<", ">") else ">=", factor, ZERO) for factor in factors]
            if not all(map(self.points.seems_true, signs)):
                return None
            identity = eq(difference, product)
            facts = tuple(self.certifier.true(self.step.assumptions, fact) for fact in (identity, *signs))
            text = SAY.factored(identity=identity, signs=listed(signs)) if signs else SAY.since(fact=identity)
            return Reason(text, facts)
        return None


def _factored(difference: Term, points: SamplePoints) -> tuple[Term, list[Term]]:
    """SymPy's factors, each turned to be positive at the points; and those that are not squared."""
    import sympy

    from pacsym.notation.from_sympy import from_sympy
    from pacsym.notation.to_sympy import to_sympy

    constant, above, below = sympy.factor_list(sympy.cancel(to_sympy(difference)), frac=True)
    scale, odd = Fraction(int(constant.p), int(constant.q)), []
    halves: tuple[list[Term], list[Term]] = ([], [])
    for half, factors in zip(halves, (above, below), strict=True):
        for base, power in factors:
            degree = sympy.total_degree(base)
            if power % 2 and degree > 1 and (degree > 2 or len(base.free_symbols) > 1 or len(above) == 1):
                raise Uncertified  # its sign is as hard as the step
            factor = from_sympy(base)
            if points.seems_true(le(factor, 0)):
                factor, scale = from_sympy(-base), scale * (-1) ** int(power)
            half.append(factor if power == 1 else factor ** int(power))
            odd += [factor] * (power % 2)
    if scale <= 0:
        raise Uncertified
    top, bottom = (
        reduce(mul, [num(size)] * (size != 1 or not half) + sorted(half, key=printed_size))
        for size, half in zip(scale.as_integer_ratio(), halves, strict=True)
    )
    return top if bottom is ONE else top / bottom, odd
