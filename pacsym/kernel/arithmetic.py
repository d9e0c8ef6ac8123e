"""Writes a leaf as SMT-LIB: polynomial signs and Boolean structure, with no power and no division."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import gcd

from pacsym.kernel.polynomials import Monomial, Polynomial, TooLarge, atom_order, atoms_of, expand, of_atom
from pacsym.kernel.ratios import ratio_of
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term

_MAX_TERMS_TO_LINK = 120


def _number(value: int) -> str:
    return f"{value}.0" if value >= 0 else f"(- {-value}.0)"


def _nest(operator: str, parts: Sequence[str], empty: str) -> str:
    if len(parts) > 1:
        return f"({operator} {' '.join(parts)})"
    return parts[0] if parts else empty


class Script:
    """Translates formulas. Names are made up here, so no text of a user reaches the solver.

    With the method `linear`, each monomial is an unknown of its own. Except with `nonlinear`, whose
    solver has no use for it, the sign of each product is tied to the signs of its factors.
    """

    def __init__(self, method: str) -> None:
        self.method = method
        self.reals: dict[Monomial, str] = {}
        self.booleans: dict[Term, str] = {}
        self.truths: list[str] = []  # hold whatever the atoms are
        self._formulas: dict[Term, str] = {}
        self._polynomials: dict[Polynomial, str] = {}
        self._products: set[frozenset[tuple[Polynomial, int]]] = set()

    def preamble(self) -> str:
        reals = [f"(declare-const {name} Real)\n" for name in self.reals.values()]
        booleans = [f"(declare-const {name} Bool)\n" for name in self.booleans.values()]
        return "".join([*reals, *booleans, *[f"(assert {truth})\n" for truth in self.truths]])

    def formula(self, term: Term) -> str:
        if term not in self._formulas:
            self._formulas[term] = self._translate(term)
        return self._formulas[term]

    def _translate(self, term: Term) -> str:
        match term.op, term.args:
            case "and" | "or", parts:
                return _nest(term.op, [self.formula(part) for part in parts], str(term.op == "and").lower())
            case "not", (part,):
                return f"(not {self.formula(part)})"
            case "implies", (premise, consequence):
                return f"(=> {self.formula(premise)} {self.formula(consequence)})"
            case "!=", sides:
                return f"(not {self.formula(Term('=', sides))})"
            case "<=", (left, right):
                return f"(not {self.formula(Term('<', (right, left)))})"
            case "<" | "=", (left, right):
                difference = ratio_of(right - left)
                zero, negative = self._sign(difference.powers)
                if not difference.scale:
                    holds = str(term.op == "=").lower()
                elif term.op == "=":
                    holds = zero
                else:
                    holds = f"(and (not {zero}) {negative if difference.scale < 0 else f'(not {negative})'})"
                if not difference.guards:
                    return holds
                # Where a divisor is zero, nothing is known of the relation.
                return f"(ite {self._any_zero(difference.guards)} {self._opaque(term)} {holds})"
        return self._opaque(term)

    def _opaque(self, formula: Term) -> str:
        formula = alpha_normal(formula)
        if formula.op == "=":
            formula = Term("=", tuple(sorted(formula.args, key=atom_order)))
        return self.booleans.setdefault(formula, f"b{len(self.booleans)}")

    def _any_zero(self, polynomials: Iterable[Polynomial]) -> str:
        return _nest("or", [f"(= {self._factor(p)} 0.0)" for p in polynomials], "false")

    def _sign(self, powers: dict[Polynomial, int]) -> tuple[str, str]:
        """When the product is zero, and, if it is not, when it is negative."""
        numerator = {p: k for p, k in powers.items() if k > 0}
        if self.method != "nonlinear" and sum(numerator.values()) > 1:
            self._link(numerator)
        return self._any_zero(numerator), self._parity(powers)

    def _parity(self, powers: dict[Polynomial, int]) -> str:
        return _nest("xor", [f"(< {self._factor(p)} 0.0)" for p, k in powers.items() if k % 2], "false")

    def _link(self, powers: dict[Polynomial, int]) -> None:
        if frozenset(powers.items()) in self._products:
            return
        self._products.add(frozenset(powers.items()))
        with suppress(TooLarge):
            product = expand(powers.items())
            if len(product) <= _MAX_TERMS_TO_LINK:
                value, zero = self._sum(product.items()), self._any_zero(powers)
                self.truths.append(
                    f"(ite {zero} (= {value} 0.0) (ite {self._parity(powers)} (< {value} 0.0) (> {value} 0.0)))"
                )

    def _factor(self, polynomial: Polynomial) -> str:
        if polynomial not in self._polynomials:
            value = self._polynomials[polynomial] = self._sum(polynomial)
            if all(atom.is_integer for atom in atoms_of(polynomial)):
                # Its values are its constant plus multiples of `step`: none lies between 0 and the nearest ones.
                step = gcd(*[coefficient for monomial, coefficient in polynomial if monomial])
                above = dict(polynomial).get((), 0) % step
                at_zero = "" if above else f" (= {value} 0.0)"
                self.truths.append(
                    f"(or (<= {value} {_number(above - step)}){at_zero} (>= {value} {_number(above or step)}))"
                )
        return self._polynomials[polynomial]

    def _sum(self, terms: Iterable[tuple[Monomial, int]]) -> str:
        return _nest("+", [self._multiple(monomial, value) for monomial, value in terms], "0.0")

    def _multiple(self, monomial: Monomial, coefficient: int) -> str:
        factors = [] if coefficient == 1 else [_number(coefficient)]
        if self.method == "linear":
            factors += [self._unknown(monomial)] if monomial else []
        else:
            factors += [self._unknown(((atom, 1),)) for atom, exponent in monomial for _ in range(exponent)]
        return _nest("*", factors, "1.0")

    def _unknown(self, monomial: Monomial) -> str:
        if monomial not in self.reals:
            self.reals[monomial] = f"x{len(self.reals)}"
            self._sign({of_atom(atom): exponent for atom, exponent in monomial})
        return self.reals[monomial]


def leaf_text(premises: Sequence[Term], conclusion: Term, method: str) -> str:
    """Assertions that contradict one another only if the premises imply the conclusion."""
    script = Script(method)
    asserted = [*map(script.formula, premises), f"(not {script.formula(conclusion)})"]
    return script.preamble() + "".join(f"(assert {formula})\n" for formula in asserted)
