"""The signs of factors, found cheaply and remembered. Most side conditions need no more."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import Polynomial, atoms_of, of_atom
from pacsym.kernel.ratios import ratio_of
from pacsym.numeric.exact import enclose
from pacsym.prover.state.registry import SIDE_CONDITION
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import gap, guards, polynomial_term
from pacsym.terms.logic import le, lt, ne
from pacsym.terms.term import RELATIONS, Term

_MAX_NESTED_DIVISORS = 2
ANY = frozenset({-1, 0, 1})
POSITIVE, NEGATIVE = frozenset({1}), frozenset({-1})
ALLOWED = {"<": POSITIVE, "<=": frozenset({0, 1}), "=": frozenset({0}), "!=": frozenset({-1, 1})}


class Sign(NamedTuple):
    """The signs that a quantity may have, and facts from which that follows."""

    values: frozenset[int] = ANY
    proofs: tuple[Proof, ...] = ()

    @property
    def strict(self) -> int:
        """1 or -1 if the sign is surely that one, else 0."""
        return sum(self.values) if len(self.values) == 1 else 0

    @property
    def weak(self) -> int:
        """1 if never negative, -1 if never positive, else 0."""
        return 1 if -1 not in self.values else -1 if 1 not in self.values else 0


UNKNOWN = Sign()


def _quickly(scope: Scope, goal: Term, nonlinear: bool = True) -> Proof | None:
    proofs = (tactic.run(scope, goal, nonlinear) for tactic in SIDE_CONDITION.tactics_for(goal))
    return next(filter(None, proofs), None)


def _narrow(scope: Scope, polynomial: Polynomial, values: frozenset[int], *proofs: Proof) -> None:
    before = scope.signs.get(polynomial, UNKNOWN)
    if not before.values <= values:
        kept = () if values <= before.values else before.proofs
        scope.signs[polynomial] = Sign(before.values & values, (*kept, *proofs))


def record(scope: Scope, fact: Proof) -> None:
    """Note what a relation says at once of its factors."""
    formula = fact.conclusion
    if formula.op not in RELATIONS:
        return
    ratio = ratio_of(gap(formula))
    known = {p: scope.signs.get(p, UNKNOWN) for p in (*ratio.guards, *ratio.powers)}
    if any(0 in known[p].values for p in ratio.guards):
        return
    unsettled = [p for p in ratio.powers if not known[p].strict]
    needed = [p for p in known if p not in unsettled or p in ratio.guards]
    proofs = (fact, *[proof for p in needed for proof in known[p].proofs])
    if len(unsettled) == 1 and ratio.powers[unsettled[0]] % 2:
        direction = 1 if ratio.scale > 0 else -1
        for p, k in ratio.powers.items():
            direction *= (known[p].strict or 1) ** (k % 2)
        _narrow(scope, unsettled[0], frozenset(direction * value for value in ALLOWED[formula.op]), *proofs)
    elif 0 not in ALLOWED[formula.op]:
        for p in unsettled:
            _narrow(scope, p, ALLOWED["!="], *proofs)


def of_polynomial(scope: Scope, polynomial: Polynomial) -> Sign:
    if len(scope.signs.get(polynomial, UNKNOWN).values) > 1 and ("sign", polynomial) not in scope.memo:
        scope.memo["sign", polynomial] = True
        _from_monomials(scope, polynomial)
        if len(scope.signs.get(polynomial, UNKNOWN).values) > 1:
            _from_facts(scope, polynomial)
    return scope.signs.get(polynomial, UNKNOWN)


def _not_zero(scope: Scope, polynomial: Polynomial) -> Sign:
    """For a divisor, whose sign may vary."""
    if 0 in of_polynomial(scope, polynomial).values and ("not zero", polynomial) not in scope.memo:
        scope.memo["not zero", polynomial] = True
        wanted = ne(polynomial_term(polynomial), 0)
        if scope.plausible(wanted) and (proof := _quickly(scope, wanted)):
            record(scope, proof)
    return scope.signs.get(polynomial, UNKNOWN)


def _times(values: frozenset[int], factor: frozenset[int], exponent: int) -> frozenset[int]:
    return frozenset(a * b ** abs(exponent) for a in values for b in factor)


def _from_monomials(scope: Scope, polynomial: Polynomial) -> None:
    term = polynomial_term(polynomial)
    if not term.free and not is_unsampled(term):
        low, high = enclose(term) or (0, 0)
        if low > 0 or high < 0:
            record(scope, inferences.evaluate(lt(0, term) if low > 0 else lt(term, 0)))
            return
    if len(polynomial) == 1:
        if term.op == "exp":
            with suppress(Stuck):
                record(scope, scope.search.lemma("exp_pos", x=term.args[0]))
        return
    known = {atom: of_polynomial(scope, of_atom(atom)) for atom in atoms_of(polynomial)}
    each = []
    for monomial, coefficient in polynomial:
        values = POSITIVE if coefficient > 0 else NEGATIVE
        for atom, exponent in monomial:
            values = _times(values, known[atom].values, exponent)
        each.append(values)
    for direction in (1, -1):
        if all(-direction not in values for values in each):
            relation = lt if any(0 not in values for values in each) else le
            proofs = [proof for sign in known.values() for proof in sign.proofs]
            record(scope, inferences.linear(relation(0, direction * term), *proofs))


def _from_facts(scope: Scope, polynomial: Polynomial) -> None:
    term = polynomial_term(polynomial)
    if scope.parent and ("sign", polynomial) in scope.parent.memo and not scope.has_news_of(term):
        inherited = scope.parent.signs.get(polynomial, UNKNOWN)  # It may have been found since.
        _narrow(scope, polynomial, inherited.values, *inherited.proofs)
        return
    for direction in (1, -1):
        signed = polynomial_term(polynomial, direction)
        known = scope.signs.get(polynomial, UNKNOWN).values
        if direction not in known or not scope.plausible(le(0, signed)):
            continue
        likely_strict = not scope.contradicts(lt(0, signed))
        if likely_strict and (proof := _quickly(scope, lt(0, signed), nonlinear=False)):
            record(scope, proof)
            return
        if -direction in known and (proof := _quickly(scope, le(0, signed))):
            record(scope, proof)
        if -direction not in scope.signs.get(polynomial, UNKNOWN).values:
            if scope.plausible(lt(0, signed)) and (proof := _quickly(scope, lt(0, signed))):
                record(scope, proof)
            return


def of_term(scope: Scope, term: Term) -> Sign:
    """From the signs of the factors. Nothing is known of a term that may divide by zero."""
    ratio = ratio_of(term)
    if any(0 in _not_zero(scope, p).values for p in ratio.guards):
        return UNKNOWN
    known = {p: of_polynomial(scope, p) for p in (*ratio.guards, *ratio.powers)}
    values = frozenset({(ratio.scale > 0) - (ratio.scale < 0)})
    for p, k in ratio.powers.items():
        values = _times(values, known[p].values, k)
    return Sign(values, tuple(proof for sign in known.values() for proof in sign.proofs))


def factor_facts(scope: Scope, term: Term) -> list[Proof]:
    ratio = ratio_of(term)
    return [proof for p in (*ratio.guards, *ratio.powers) for proof in of_polynomial(scope, p).proofs]


def settle(scope: Scope, formula: Term) -> Proof:
    """Prove a formula from the signs of its factors alone."""
    if formula.op in RELATIONS:
        sign = of_term(scope, gap(formula))
        if sign.values <= ALLOWED[formula.op]:
            return inferences.linear(formula, *sign.proofs)
    elif formula.op == "and":
        return inferences.linear(formula, *[settle(scope, part) for part in formula.args])
    elif formula.op == "or":
        for part in formula.args:
            with suppress(Stuck):
                return inferences.linear(formula, settle(scope, part))
    raise Stuck


def holds(scope: Scope, formula: Term) -> bool:
    try:
        settle(scope, formula)
    except Stuck:
        return False
    return True


def nonzero_guards(scope: Scope, *formulas: Term, required: bool = True) -> list[Proof]:
    """Facts that show that the formulas do not divide by zero."""
    found: list[Proof] = []
    for polynomial in dict.fromkeys(p for formula in formulas for p in guards(formula)):
        sign = scope.signs.get(polynomial, UNKNOWN)
        # A recurrence brings a new divisor with each instance, so the optional ones are followed only so far.
        if 0 in sign.values and (required or scope.search.nested_divisors < _MAX_NESTED_DIVISORS):
            scope.search.nested_divisors += not required
            try:
                sign = _not_zero(scope, polynomial)
            finally:
                scope.search.nested_divisors -= not required
        if 0 in sign.values and required:
            raise Stuck
        found += sign.proofs
    return found


def by_algebra(scope: Scope, conclusion: Term, *premises: Proof) -> Proof:
    """A linear step that is right by construction once no divisor is zero."""
    formulas = [conclusion, *[premise.conclusion for premise in premises]]
    return inferences.linear(conclusion, *premises, *nonzero_guards(scope, *formulas))
