"""Writes a leaf as SMT-LIB: polynomial signs and Boolean structure, with no power and no division."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import wraps
from math import lcm
from typing import TypeVar

from pacsym.kernel.polynomials import (
    Monomial,
    Polynomial,
    TooLarge,
    atom_order,
    expand,
    of_atom,
    values_around_zero,
)
from pacsym.kernel.proof import Proof
from pacsym.kernel.ratios import ratio_of, simple_fractions, summands
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term

Powers = tuple[tuple[Polynomial, int], ...]
_Key = TypeVar("_Key", bound=Hashable)
_MAX_TERMS_TO_LINK = 120


def _number(value: int) -> str:
    digits = str(Decimal(abs(value)))  # str alone stops at 4,300 digits
    return f"{digits}.0" if value >= 0 else f"(- {digits}.0)"


def _nest(operator: str, parts: Sequence[str], empty: str) -> str:
    if len(parts) > 1:
        return f"({operator} {' '.join(parts)})"
    return parts[0] if parts else empty


def _remembered(translate: Callable[[Translator, _Key], str]) -> Callable[[Translator, _Key], str]:
    """Translate once, and recall with the text the declarations and truths that it needs."""

    @wraps(translate)
    def recall(self: Translator, key: _Key) -> str:
        found = self.translations.get((translate, key))
        if found is None:
            outer, self.needs = self.needs, {}
            try:
                found = self.translations[translate, key] = translate(self, key), self.needs
            finally:
                self.needs = outer
        self.needs.update(found[1])
        return found[0]

    return recall


class Translator:
    """Names are made up here, so no text of a user reaches the solver.

    With the method `linear`, each monomial is an unknown of its own. Except with `nonlinear`, whose
    solver has no use for it, the sign of each product is tied to the signs of its factors.
    """

    def __init__(self, method: str) -> None:
        self.method = method
        self.translations: dict[Hashable, tuple[str, dict[str, None]]] = {}
        self.needs: dict[str, None] = {}  # declarations, and assertions that hold whatever the atoms are
        self._names: dict[Hashable, str] = {}

    def leaf(self, premises: Sequence[Term], conclusion: Term, named: bool = False) -> str:
        """Assertions that contradict one another only if the premises imply the conclusion."""
        self.needs = {}
        asserted = [self._formula(premise) for premise in premises]
        if named:
            asserted = [f"(! {formula} :named p{number})" for number, formula in enumerate(asserted)]
        asserted.append(f"(not {self._formula(conclusion)})")
        declarations_first = sorted(self.needs, key=lambda line: line.startswith("(assert"))
        return "".join([*declarations_first, *[f"(assert {formula})\n" for formula in asserted]])

    def _unknown(self, meaning: Hashable, sort: str) -> str:
        name = self._names.setdefault((meaning, sort), f"x{len(self._names)}")
        self.needs[f"(declare-const {name} {sort})\n"] = None
        return name

    def _state(self, truth: str) -> None:
        self.needs[f"(assert {truth})\n"] = None

    @_remembered
    def _formula(self, term: Term) -> str:
        match term.op, term.args:
            case "and" | "or", parts:
                return _nest(term.op, [self._formula(part) for part in parts], str(term.op == "and").lower())
            case "not", (part,):
                return f"(not {self._formula(part)})"
            case "implies", (premise, consequence):
                return f"(=> {self._formula(premise)} {self._formula(consequence)})"
            case "!=", sides:
                return f"(not {self._formula(Term('=', sides))})"
            case "<=", (left, right):
                return f"(not {self._formula(Term('<', (right, left)))})"
            case "<" | "=", _:
                return self._relation(term)
        return self._opaque(term)

    def _opaque(self, formula: Term) -> str:
        formula = alpha_normal(formula)
        if formula.op in ("=", "same"):
            formula = Term(formula.op, tuple(sorted(formula.args, key=atom_order)))
        return self._unknown(formula, "Bool")

    def _relation(self, relation: Term) -> str:
        left, right = relation.args
        difference = ratio_of(right - left)
        powers = tuple(difference.powers.items())
        zero, negative = self._any_zero(p for p, k in powers if k > 0), self._parity(powers)
        if not difference.scale:
            holds = str(relation.op == "=").lower()
        elif relation.op == "=":
            holds = zero
        elif len(powers) == 1 and powers[0][1] == 1:
            holds = f"({'>' if difference.scale > 0 else '<'} {self._factor(powers[0][0])} 0.0)"
        else:
            holds = f"(and (not {zero}) {negative if difference.scale < 0 else f'(not {negative})'})"
        if self.method != "nonlinear":
            self._link(tuple((p, k) for p, k in powers if k > 0))
        if not difference.guards:
            return holds
        divides_by_zero = self._any_zero(difference.guards)
        if self.method == "linear":
            with suppress(TooLarge):
                total = self._sum_of_fractions(right - left)
                self._state(f"(or {divides_by_zero} (= {holds} ({relation.op} 0.0 {total})))")
        # Where a divisor is zero, nothing is known of the relation.
        return f"(ite {divides_by_zero} {self._opaque(relation)} {holds})"

    def _any_zero(self, polynomials: Iterable[Polynomial]) -> str:
        return _nest("or", [f"(= {self._factor(p)} 0.0)" for p in polynomials], "false")

    def _parity(self, powers: Powers) -> str:
        """When a product that is not zero is negative."""
        return _nest("xor", [f"(< {self._factor(p)} 0.0)" for p, k in powers if k % 2], "false")

    def _has_sign_of(self, value: str, powers: Powers) -> str:
        zero = self._any_zero(p for p, k in powers if k > 0)
        return f"(ite {zero} (= {value} 0.0) (ite {self._parity(powers)} (< {value} 0.0) (> {value} 0.0)))"

    @_remembered
    def _link(self, powers: Powers) -> str:
        """Tie a product's expanded form to the signs of its factors."""
        if sum(k for _, k in powers) > 1:
            with suppress(TooLarge):
                product = expand(powers)
                if len(product) <= _MAX_TERMS_TO_LINK:
                    self._state(self._has_sign_of(self._sum(product.items()), powers))
        return ""

    def _sum_of_fractions(self, term: Term) -> str:
        """A positive multiple of the term. Cleared of denominators, a < b and b < c would not be linear."""
        fractions = (fraction for ratio in summands(term, 1) for fraction in simple_fractions(ratio))
        parts = [(scale, tuple(powers.items())) for scale, powers in fractions]
        if len(parts) > _MAX_TERMS_TO_LINK:
            raise TooLarge
        common = lcm(*[scale.denominator for scale, _ in parts])
        return _nest("+", [f"(* {_number(int(s * common))} {self._fraction(p)})" for s, p in parts], "0.0")

    @_remembered
    def _fraction(self, powers: Powers) -> str:
        below = [p for p, k in powers if k < 0]
        if not below:
            return self._sum(expand(powers).items())
        name = self._unknown(frozenset(powers), "Real")
        self._state(f"(or {self._any_zero(below)} {self._has_sign_of(name, powers)})")
        return name

    @_remembered
    def _factor(self, polynomial: Polynomial) -> str:
        value = self._sum(polynomial)
        if around := values_around_zero(polynomial):
            below, has_zero, above = around
            gap = [f"(<= {value} {_number(below)})", f"(>= {value} {_number(above)})"]
            self._state(_nest("or", [*gap, f"(= {value} 0.0)"] if has_zero else gap, ""))
        return value

    def _sum(self, terms: Iterable[tuple[Monomial, int]]) -> str:
        texts = [(self._monomial(monomial), value) for monomial, value in terms]
        return _nest(
            "+", [text if value == 1 else f"(* {_number(value)} {text})" for text, value in texts], "0.0"
        )

    @_remembered
    def _monomial(self, monomial: Monomial) -> str:
        factors = [self._unknown(atom, "Real") for atom, exponent in monomial for _ in range(exponent)]
        value = _nest("*", factors, "1.0")
        if len(factors) > 1 and self.method != "nonlinear":
            value = self._unknown(monomial, "Real") if self.method == "linear" else value
            self._state(self._has_sign_of(value, tuple((of_atom(atom), k) for atom, k in monomial)))
        return value


def leaf_scripts(proof: Proof) -> list[str]:
    """One SMT-LIB 2 script a leaf, for another solver. Each is unsatisfiable if the leaf is right."""
    return [
        f"(set-logic {'QF_LRA' if leaf.name == 'linear' else 'QF_NRA'})\n"
        + Translator(leaf.name).leaf([premise.conclusion for premise in leaf.premises], leaf.conclusion)
        + "(check-sat)\n"
        for leaf in proof.inferences()
        if leaf.rule == "arithmetic"
    ]
