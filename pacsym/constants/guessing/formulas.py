"""Writes an expression as a person would, knowing what the assumptions say of the sign of its parts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import sympy

from pacsym.constants.guessing.algebra import Algebra, Expression
from pacsym.constants.guessing.points import is_plausible
from pacsym.constants.guessing.zeros import factored
from pacsym.errors import InputError
from pacsym.terms.claim import Claim
from pacsym.terms.logic import le
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import Term, app, subterms, var

_LARGEST_FACTORED = 10**9
_HIGHEST_ROOT = 12


class SignedAlgebra(Algebra):
    """SymPy cannot know that 1 - p is positive, and writes p - 1. So each such sum gets a positive symbol."""

    def __init__(self, claim: Claim) -> None:

        self.is_nonnegative = cache(lambda term: is_plausible(Claim(claim.assumptions, le(0, term))))
        super().__init__(claim.variables, [v for v in claim.variables if not self.is_nonnegative(v)])
        self._written = set(subterms(claim.goal))
        self._sums: dict[Term, Term] = {}
        self._plain: dict[Expression, Expression] = {}

    def sign(self, expression: Expression) -> int:
        """0 if it seems to change, or the expression has no term."""
        if expression.is_nonnegative or expression.is_nonpositive:
            return 1 if expression.is_nonnegative else -1
        with suppress(InputError):
            return next((sign for sign in (1, -1) if self.is_nonnegative(self.term(sign * expression))), 0)
        return 0

    def term(self, expression: Expression) -> Term:
        return substitute(super().term(expression), self._sums)

    def forms(self, expression: Expression) -> list[Term]:
        """Ways to write it, the shortest first."""
        terms = []
        for form in self._forms(expression):
            with suppress(InputError):
                terms.append(self.term(form))
        return sorted(dict.fromkeys(terms), key=self._length)

    def _forms(self, expression: Expression) -> Iterator[Expression]:
        plain = self._restored(self._tidied(expression))
        for form in dict.fromkeys([plain, self._restored(self._tidied(sympy.expand_mul(plain)))]):
            powers = _with_powers_for_logarithms(form)
            variants = [_with_logarithms_gathered(form), _without_roots_below(form), _as_one_product(powers)]
            for variant in dict.fromkeys([form, powers, *variants]):
                tidied = self._with_logarithms_positive(self._tidied(variant))
                gathered = _with_powers_gathered(tidied)
                yield from (tidied, gathered, _with_one_root(tidied), _with_one_root(gathered), variant)
        yield expression

    def _with_logarithms_positive(self, expression: Expression) -> Expression:
        """SymPy writes log(1/delta) as -log(delta), and takes its root for imaginary."""
        negative = [p for p in expression.atoms(sympy.log) if p.args[0].is_Symbol and self.sign(p) < 0]
        inverses = {part: app("log", 1 / self.term(part.args[0])) for part in sympy.ordered(negative)}
        return expression.xreplace({part: -self._symbol_for(-part, term) for part, term in inverses.items()})

    def _tidied(self, expression: Expression) -> Expression:
        """From the inside out, with each sum in lowest terms and positive where it has one sign."""
        if not expression.args:
            return expression
        expression = expression.func(*map(self._tidied, expression.args))
        if not expression.is_Add:
            return expression
        plain = self._restored(expression)
        lowest = factored(sympy.together(plain))
        if sympy.count_ops(lowest) > sympy.count_ops(plain) + 2:
            lowest = sympy.factor_terms(plain)
        return sympy.Mul(*map(self._oriented, sympy.Mul.make_args(lowest)))

    def _oriented(self, factor: Expression) -> Expression:
        base, exponent = factor.args if factor.is_Pow else (factor, 1)
        if not base.is_Add or not (sign := self.sign(base)):
            return factor
        return (sign * self._symbol_for(sign * base, self.term(sign * base))) ** exponent

    def _symbol_for(self, positive: Expression, term: Term) -> Expression:
        name = next((name for name, known in self._sums.items() if known is term), None)
        if name is None:
            name = fresh(var("sum"), *self.symbols)
            self._sums[name], self.symbols[name] = term, sympy.Symbol(name.name, positive=True)
            self._plain[self.symbols[name]] = positive
        return self.symbols[name]

    def _restored(self, expression: Expression) -> Expression:
        return expression.xreplace(self._plain)

    def _length(self, term: Term) -> float:
        """What the user wrote is familiar. A minus sign in front reads badly, and so does exp(log(x)/a)."""
        if term in self._written:
            return 1
        is_power = term.op == "exp" and any(part.op == "log" for part in subterms(term))
        return 1 + 0.5 * (term.op == "neg") + 2 * is_power + sum(map(self._length, term.args))


def _with_logarithms_gathered(expression: Expression) -> Expression:
    """a*log(x) + b*log(x) - (a + b)*log(y) as (a + b)*log(x/y), in exponents too."""
    expression = expression.replace(sympy.exp, lambda power: sympy.exp(_with_logarithms_gathered(power)))
    logarithms = list(sympy.ordered(expression.atoms(sympy.log)))
    weights = sympy.collect(sympy.expand_mul(expression), logarithms, sympy.factor, evaluate=False)
    products: dict[Expression, Expression] = {}
    others = []
    for part, weight in weights.items():
        if isinstance(part, sympy.log):
            sign = -1 if weight.could_extract_minus_sign() else 1
            products[sign * weight] = products.get(sign * weight, 1) * part.args[0] ** sign
        else:
            others.append(part * weight)
    return sympy.Add(*others, *(weight * sympy.log(product) for weight, product in products.items()))


def _with_powers_for_logarithms(expression: Expression) -> Expression:
    """exp(a*log(x) + b) as x^a*exp(b)."""

    def rewritten(exponent: Expression) -> Expression:
        factors = []
        for summand in sympy.Add.make_args(_with_logarithms_gathered(exponent)):
            logarithms = [part for part in sympy.Mul.make_args(summand) if isinstance(part, sympy.log)]
            is_power = len(logarithms) == 1
            factors.append(
                logarithms[0].args[0] ** (summand / logarithms[0]) if is_power else sympy.exp(summand)
            )
        return sympy.powsimp(sympy.Mul(*factors), combine="exp")

    return expression.replace(sympy.exp, rewritten)


def _with_powers_gathered(expression: Expression) -> Expression:
    """x^(a + 1)/x as x^a, with each exponent in lowest terms."""
    exponents: dict[Expression, Expression] = {}
    for factor in sympy.Mul.make_args(sympy.expand_power_base(expression, deep=False, force=True)):
        for part in sympy.Mul.make_args(sympy.expand_power_base(factor, force=True)):
            base, exponent = part.as_base_exp()
            is_small = base.is_Rational and base > 0 and max(base.p, base.q) < _LARGEST_FACTORED
            for prime, times in (sympy.factorrat(base) if is_small else {base: 1}).items():
                exponents[prime] = exponents.get(prime, 0) + times * exponent
    return sympy.Mul(*(sympy.Pow(base, sympy.factor(exponent)) for base, exponent in exponents.items()))


def share(part: Expression, whole: Expression) -> Expression | None:
    """Their ratio, if no root or power is left in it."""
    ratio = _with_powers_gathered(part / whole)
    is_rational = all(power.exp.is_Integer for power in ratio.atoms(sympy.Pow)) and not ratio.has(sympy.exp)
    return ratio if is_rational and whole != 0 else None


def _as_one_product(expression: Expression) -> Expression:
    """At the best point of a sum of powers, its summands are in proportion."""
    for form in (expression, sympy.expand_mul(expression)):
        first, *others = sympy.Add.make_args(form)
        if others and None not in (shares := [share(other, first) for other in others]):
            return first * sympy.Add(1, *shares)
    return expression


def _without_roots_below(expression: Expression) -> Expression:
    """p + q*sqrt(r), where p and q are free of that root."""
    roots = [part for part in expression.atoms(sympy.Pow) if part.base.is_Add and (2 * part.exp).is_odd]
    if len(radicands := {part.base for part in roots}) != 1:
        return expression
    (radicand,), root = radicands, sympy.Dummy(positive=True)
    rational = expression.xreplace({part: root ** (2 * part.exp) for part in roots})
    if not rational.is_rational_function(root):
        return expression
    mirrored = rational.subs(root, -root)
    halves = ((rational + mirrored) / 2, (rational - mirrored) / (2 * root))
    even, odd = (factored(sympy.cancel(half).subs(root, sympy.sqrt(radicand))) for half in halves)
    return even + odd * sympy.sqrt(radicand)


def _with_one_root(expression: Expression) -> Expression:
    """sqrt(2)*sqrt(T)/2 as sqrt(T/2). SymPy would take it apart again, so it is left unevaluated."""
    parts = sympy.Mul.make_args(expression)
    roots = [part for part in parts if part.is_Pow and part.exp.is_Rational and not part.exp.is_Integer]
    if len(roots) < 2 or (degree := sympy.lcm([root.exp.q for root in roots])) > _HIGHEST_ROOT:
        return expression
    inside = sympy.Mul(*(root.base ** (root.exp * degree) for root in roots))
    outside = sympy.Mul(*(part for part in parts if part not in roots))
    number, under = abs(outside.as_coeff_Mul()[0]), inside.as_coeff_Mul()[0]
    shared = sympy.Rational(sympy.gcd(number.p, under.p**degree), sympy.gcd(number.q, under.p**degree))
    root = sympy.Pow(inside * shared**degree, 1 / degree, evaluate=False)
    factors = sympy.Mul.make_args(outside / shared)
    return root if outside == shared else sympy.Mul(*factors, root, evaluate=False)
