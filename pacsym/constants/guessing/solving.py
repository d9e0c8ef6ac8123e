"""Proposes thresholds past which an inequality holds, each with the steps of a proof."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, permutations, product

import sympy

from pacsym.constants.guessing.algebra import Algebra, Expression
from pacsym.constants.guessing.relaxing import relaxations
from pacsym.constants.guessing.zeros import by_moving_part, unwrap
from pacsym.constants.solutions import ProofStep
from pacsym.errors import InputError
from pacsym.terms.claim import LIBRARY_PREFIX, UseLemma
from pacsym.terms.logic import le, lt
from pacsym.terms.term import Term, app

_MOST_SUMMANDS = 5
_MOST_RELAXATIONS = 3
_MOST_FOR_A_RELAXATION = 4


@dataclass(frozen=True)
class Proposal:
    """The variable is to be at least each threshold. The steps lead up to the inequality."""

    thresholds: tuple[Term, ...]
    steps: tuple[ProofStep, ...] = ()

    def __add__(self, other: Proposal) -> Proposal:
        thresholds = dict.fromkeys([*self.thresholds, *other.thresholds])
        return Proposal(tuple(thresholds), tuple(dict.fromkeys([*self.steps, *other.steps])))


class InequalitySolver:
    def __init__(self, variable: Term, variables: list[Term]) -> None:
        self.algebra = Algebra(variables)
        self.variable, self.m = variable, self.algebra.symbols[variable]

    def proposals(self, relation: Term, depth: int = _MOST_RELAXATIONS) -> Iterator[Proposal]:
        """For a core `<` or `<=`, the exact solutions first."""
        yield from self._whole(relation)
        for easier, bounds, thresholds in relaxations(relation, self.variable, self.algebra) if depth else ():
            steps = tuple((formula, ()) for formula in (easier, *bounds))
            for proposal in islice(self.proposals(easier, depth - 1), _MOST_FOR_A_RELAXATION):
                yield proposal + Proposal(thresholds, steps)
        with suppress(InputError):
            yield from self._by_summands(*map(self.algebra.expression, relation.args))

    def _whole(self, relation: Term) -> Iterator[Proposal]:
        with suppress(InputError):
            small, large = map(self.algebra.expression, relation.args)
            for proposal in self._direct(small, large):
                yield proposal
                if relation.op == "<" and not proposal.steps:
                    yield Proposal(tuple(map(self._just_past, proposal.thresholds)))

    def _just_past(self, threshold: Term) -> Term:
        if self.variable.is_integer and threshold.free:
            return app("floor", threshold) + 1
        return self.algebra.term(self.algebra.expression(threshold) + 1)

    def _term(self, expression: Expression) -> Term:
        return _without_idle_rounding(self.algebra.term(_neat(expression)))

    def _direct(self, small: Expression, large: Expression) -> Iterator[Proposal]:
        for root in self._roots(small, large):
            with suppress(InputError):
                yield Proposal((self._term(root),))
        for form in self._forms(small, large):
            with suppress(InputError, sympy.PolynomialError):
                yield from self._linear_against_log(form)

    def _roots(self, small: Expression, large: Expression) -> Iterator[Expression]:
        gap = large - small
        for form in dict.fromkeys([gap, sympy.factor_terms(gap), sympy.powsimp(small / large) - 1]):
            if form.count(self.m) == 1 and (root := unwrap(form, sympy.S.Zero, self.m)) is not None:
                yield root
                return
        x = sympy.Dummy(positive=True)
        for form, power in product(self._forms(small, large), (1, 2)):
            polynomial = sympy.expand(form.subs(self.m, x**power)).as_poly(x)
            if polynomial is not None and 1 <= polynomial.degree() <= 2:
                yield from (root**power for root in sympy.roots(polynomial) if not root.has(sympy.I))
                return

    def _forms(self, small: Expression, large: Expression) -> Iterator[Expression]:
        """Numerators that vanish where the sides are equal."""
        first, second = (sympy.expand_log(sympy.log(side), force=True) for side in (small, large))
        gaps = [large - small, large**2 - small**2, second - first]
        ratio = sympy.expand_power_base(small / large, force=True)
        for base, exponent in ratio.as_powers_dict().items():
            if isinstance(base, sympy.log) and base.has(self.m) and exponent != 1:
                gaps.append(base - sympy.expand_power_base((base**exponent / ratio) ** (1 / exponent)))
        for gap in gaps:
            if not gap.has(sympy.zoo, sympy.I):
                yield sympy.numer(sympy.together(gap))

    def _linear_against_log(self, form: Expression) -> Iterator[Proposal]:
        """u >= a*log(k*u) + b, by the tangent to the logarithm at 2*a. u is m + shift, or a power of m."""
        m, unknown = self.m, sympy.Dummy()
        moving = [part for part in form.atoms(sympy.log) if part.has(m)]
        if len(moving) != 1 or moving[0].args[0].diff(m).has(m):
            form = form.xreplace({part: _taken_apart(part, m) for part in moving})
        logarithms = [part for part in form.atoms(sympy.log) if part.has(m)]
        if len(logarithms) != 1 or (k := logarithms[0].args[0].diff(m)).has(m):
            return
        shift = sympy.expand(logarithms[0].args[0] / k - m)
        weights = by_moving_part(form.xreplace({logarithms[0]: unknown}), m)
        rest = weights.pop(1, sympy.S.Zero)
        if len(weights) != 1 or rest.diff(unknown).has(unknown):
            return
        ((grown, slope),) = weights.items()
        power = grown.as_coeff_exponent(m)[1]
        if grown != m**power or slope.has(unknown) or (shift and power != 1) or not power.is_positive:
            return
        a, b = (_neat(-part / slope) for part in (rest.diff(unknown), rest.subs(unknown, 0)))
        if a.is_negative:  # the logarithm only helps, once it is positive
            yield Proposal((self._term(b ** (1 / power)), self._term(1 / k - shift)))
            return
        values = {"u": grown + shift, "a": a / power, "k": k**power, "b": b + shift}
        named = tuple((name, self._term(value)) for name, value in values.items())
        logarithm = self.algebra.term(logarithms[0])
        side = logarithm if a == 1 else self._term(a) * logarithm
        beaten = lt(side + self._term(b) if b else side, self.algebra.term(grown))
        steps: list[ProofStep] = [(beaten, (UseLemma(LIBRARY_PREFIX + "linear_beats_log", named),))]
        enough = self._term(2 * values["a"] * sympy.log(values["a"] * values["k"]) + 2 * b + shift)
        if power == 1:
            yield Proposal((enough,), tuple(steps))
            return
        steps.insert(0, (le(enough, self.algebra.term(grown)), ()))
        for base in (enough, app("max", enough, 1)):
            yield Proposal((base ** self.algebra.term(1 / power),), tuple(steps))

    def _by_summands(self, small: Expression, large: Expression) -> Iterator[Proposal]:
        products = sympy.Add.make_args(small - large)
        summands = [x for part in products for x in sympy.Add.make_args(sympy.expand_mul(part, deep=False))]
        room = -sympy.Add(*[part for part in summands if part.could_extract_minus_sign()])
        parts = [part for part in summands if not part.could_extract_minus_sign()]
        fixed = sympy.Add(*[part for part in parts if not part.has(self.m)])
        parts = [part for part in parts if part.has(self.m)]
        if room.has(self.m) and fixed:
            parts.append(fixed)
        else:
            room -= fixed
        if not 2 <= len(parts) <= _MOST_SUMMANDS:
            return
        terms, bound = [self.algebra.term(part) for part in parts], self.algebra.term(room)
        for x, y in permutations(range(2)) if len(parts) == 2 else ():
            if _is_root(parts[x], self.m) and not _is_root(parts[y], self.m):  # as in Bernstein's inequality
                named = (("x", terms[x]), ("y", terms[y]), ("r", bound))
                hint = UseLemma(LIBRARY_PREFIX + "add_le_of_square_and_linear", named)
                square = le(terms[x] ** 2 + 2 * bound * terms[y], bound**2)
                for proposal in islice(self._direct(parts[x] ** 2 + 2 * room * parts[y], room**2), 2):
                    yield proposal + Proposal((), ((square, ()), (le(terms[x] + terms[y], bound), (hint,))))
        if len(parts) == 2:  # (x + y)^2 <= 2*x^2 + 2*y^2 loses less than giving each one half
            (u, v), squares = terms, 2 * parts[0] ** 2 + 2 * parts[1] ** 2
            hint = UseLemma(LIBRARY_PREFIX + "add_le_of_squares", (("x", u), ("y", v), ("r", bound)))
            for proposal in islice(self._direct(squares, room**2), 2):
                steps = (le(2 * u**2 + 2 * v**2, bound**2), ()), (le(u + v, bound), (hint,))
                yield proposal + Proposal((), steps)
        shares = [list(islice(self._direct(part, room / len(parts)), 2)) for part in parts]
        for chosen in islice(product(*shares), 4):
            ends = [Proposal((), ((le(term, bound / len(parts)), ()),)) for term in terms]
            yield sum((proposal + end for proposal, end in zip(chosen, ends, strict=True)), Proposal(()))


def _without_idle_rounding(term: Term) -> Term:
    term = term.with_args(tuple(map(_without_idle_rounding, term.args)))
    return term.args[0] if term.op in ("floor", "ceil") and term.args[0].is_integer else term


def _is_root(part: Expression, m: Expression) -> bool:
    return any(power.has(m) and (2 * power.exp).is_odd for power in part.atoms(sympy.Pow))


def _taken_apart(logarithm: Expression, m: Expression) -> Expression:
    """log(4*(2*m)^d/delta) as d*log(2*m) + log(4/delta)."""
    fixed, moving = sympy.factor_terms(logarithm.args[0]).as_independent(m, as_Add=False)
    return sympy.log(fixed) + sympy.expand_log(sympy.log(moving), force=True)


def _gathered(expression: Expression) -> Expression:
    """One logarithm for those whose coefficients are alike: d + d*log(2) - d*log(x) is d*log(2*e/x)."""
    groups: dict[Expression, list[tuple[Expression, Expression]]] = {}
    for summand in sympy.Add.make_args(sympy.expand_mul(sympy.expand_log(expression))):
        logarithms = [part for part in sympy.Mul.make_args(summand) if isinstance(part, sympy.log)]
        number, rest = (summand / logarithms[0] if logarithms else summand).as_coeff_Mul()
        groups.setdefault(rest, []).append((number, logarithms[0].args[0] if logarithms else sympy.E))
    summands = []
    for rest, group in groups.items():
        scale = min((abs(number) for number, base in group if base != sympy.E), default=1)
        inside = [(number / scale, base) for number, base in group if base != sympy.E or abs(number) == scale]
        summands += [rest * number for number, base in group if (number / scale, base) not in inside]
        summands.append(rest * scale * sympy.log(sympy.Mul(*[base**power for power, base in inside])))
    return sympy.Add(*summands)


def _neat(expression: Expression) -> Expression:
    """-log(x/y) as log(y/x), and common factors taken out where that is shorter."""
    plain = [expression, sympy.expand_mul(expression), _gathered(expression)]
    forms = [form for one in plain for form in (one, sympy.factor_terms(one))]
    return min(forms, key=_length).replace(lambda part: part.is_Mul, _turned)


def _length(expression: Expression) -> int:
    long_numbers = (
        number for number in expression.atoms(sympy.Rational) if max(abs(number.p), number.q) > 10**9
    )
    return int(sympy.count_ops(expression)) + 10 * sum(1 for _ in long_numbers)


def _turned(term: Expression) -> Expression:
    logarithms = [part for part in term.args if isinstance(part, sympy.log) and not part.args[0].is_Add]
    if logarithms and term.as_coeff_Mul()[0] < 0:
        return -term / logarithms[0] * sympy.log(1 / logarithms[0].args[0])
    return term
