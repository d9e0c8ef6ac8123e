"""One case of a linear leaf: the formulas that it takes to be true, and the signs that these leave."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from pacsym.kernel.polynomials import Polynomial, atom_order
from pacsym.kernel.ratios import Ratio, ratio_of
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term

Signs = frozenset[int]  # those that a number may have
Product = frozenset[tuple[Polynomial, int]]
Literal = tuple[Term, bool]  # a formula and its truth value

ANY_SIGN: Signs = frozenset({-1, 0, 1})
_NEGATIVE, _ZERO, _POSITIVE = (frozenset({sign}) for sign in (-1, 0, 1))
_WHEN_TRUE = {"<": _POSITIVE, "=": _ZERO}  # of the right side minus the left


class Impossible(Exception):
    """The case cannot occur."""


@lru_cache(maxsize=20_000)
def basic(formula: Term) -> Literal:
    """The same statement with no outer `not`, `!=`, `<=` or `implies`, and whether it was not negated."""
    match formula.op, formula.args:
        case "not", (part,):
            inner, is_plain = basic(part)
            return inner, not is_plain
        case "!=", sides:
            return basic(Term("=", sides))[0], False
        case "<=", (left, right):
            return alpha_normal(Term("<", (right, left))), False
        case "implies", (premise, consequence):
            return Term("or", (Term("not", (premise,)), consequence)), True
        case "and" | "or", _:
            return formula, True
        case "=" | "same", _:
            return Term(formula.op, tuple(sorted(alpha_normal(formula).args, key=atom_order))), True
    return alpha_normal(formula), True


@lru_cache(maxsize=20_000)
def gap_of(relation: Term) -> Ratio:
    return ratio_of(relation.args[1] - relation.args[0])


@lru_cache(maxsize=1_000)
def _times(left: Signs, right: Signs, exponent: int = 1) -> Signs:
    return frozenset(a * (b if exponent % 2 else b * b) for a in left for b in right)


def _sign_of_scale(ratio: Ratio) -> Signs:
    numerator = ratio.scale.numerator
    return _POSITIVE if numerator > 0 else _NEGATIVE if numerator else _ZERO


class Case:
    def __init__(self, before: Case | None = None) -> None:
        self.truths: dict[Term, bool] = dict(before.truths) if before else {}
        self.factors: dict[Polynomial, Signs] = dict(before.factors) if before else {}
        self.products: dict[Product, Signs] = dict(before.products) if before else {}
        self.waiting: list[Literal] = list(before.waiting) if before else []  # they may yet say more
        self._changes = 0

    def assume(self, literals: Iterable[Literal]) -> None:
        """With all that follows by unit propagation. Raises Impossible if that finds a conflict."""
        self.waiting += literals
        seen = -1
        while seen != self._changes:
            seen, waiting, self.waiting = self._changes, self.waiting, []
            for formula, value in waiting:
                self._take(formula, value)

    def truth(self, formula: Term) -> bool | None:
        formula, is_plain = basic(formula)
        value = self.truths.get(formula)
        if value is None and formula.op in ("and", "or"):
            decisive, parts = formula.op == "or", set(map(self.truth, formula.args))
            value = decisive if decisive in parts else None if None in parts else not decisive
        elif value is None and formula.op in _WHEN_TRUE:
            signs, wanted = self.signs(gap_of(formula)), _WHEN_TRUE[formula.op]
            value = True if signs <= wanted else False if signs.isdisjoint(wanted) else None
        return None if value is None else value == is_plain

    def signs(self, ratio: Ratio) -> Signs:
        """Nothing is known of a ratio that may divide by zero."""
        if not self.has_value(ratio):
            return ANY_SIGN
        return _times(_sign_of_scale(ratio), self._signs_of(ratio.powers))

    def has_value(self, ratio: Ratio) -> bool:
        return not ratio.guards or all(0 not in self.factors.get(guard, ANY_SIGN) for guard in ratio.guards)

    def _signs_of(self, powers: dict[Polynomial, int]) -> Signs:
        signs = _POSITIVE
        for polynomial, exponent in powers.items():
            signs = _times(signs, self.factors.get(polynomial, ANY_SIGN), exponent)
        return signs & self.products.get(frozenset(powers.items()), signs) if len(powers) > 1 else signs

    def _take(self, formula: Term, value: bool) -> None:
        formula, is_plain = basic(formula)
        value = value == is_plain
        self._changes += formula not in self.truths
        if self.truths.setdefault(formula, value) != value:
            raise Impossible
        if formula.op in _WHEN_TRUE:
            self._take_relation(formula, value)
        elif formula.op == ("and" if value else "or"):
            for part in formula.args:
                self._take(part, value)
        elif formula.op in ("and", "or"):  # one of its parts has this value
            truths = list(map(self.truth, formula.args))
            undecided = [part for part, truth in zip(formula.args, truths, strict=True) if truth is None]
            if value in truths:
                return
            if not undecided:
                raise Impossible
            if undecided[1:]:
                self.waiting.append((formula, value))
            else:
                self._take(undecided[0], value)

    def _take_relation(self, relation: Term, value: bool) -> None:
        gap = gap_of(relation)
        if len(gap.powers) > 1 or not self.has_value(gap):
            self.waiting.append((relation, value))
        if not self.has_value(gap):
            return
        wanted = _WHEN_TRUE[relation.op] if value else ANY_SIGN - _WHEN_TRUE[relation.op]
        if wanted.isdisjoint(self.signs(gap)):
            raise Impossible
        scale = _sign_of_scale(gap)
        if len(gap.powers) > 1:
            product, signs = frozenset(gap.powers.items()), _times(scale, wanted & self.signs(gap))
            self._changes += self.products.get(product) != signs
            self.products[product] = signs
        for polynomial, exponent in gap.powers.items():
            others = _times(
                scale, self._signs_of({p: k for p, k in gap.powers.items() if p is not polynomial})
            )
            before = self.factors.get(polynomial, ANY_SIGN)
            after = frozenset(sign for sign in before if wanted & _times(others, frozenset({sign}), exponent))
            if not after:
                raise Impossible
            self._changes += after != before
            self.factors[polynomial] = after
