"""Brings new facts into a scope: in normal form, with equations used to eliminate their unknowns."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import signs
from pacsym.prover.facts.normal import normal_fact
from pacsym.prover.state.registry import CONSEQUENCE, NEW_FACTS, REWRITE
from pacsym.prover.state.scope import Scope, is_unsampled, split
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, gap, linear_in, nested_atoms, polynomial_term, tidy, whole
from pacsym.terms.logic import eq
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import RELATIONS, Term


@NEW_FACTS.register()
def take_in(scope: Scope, proofs: list[Proof]) -> None:
    news = [part for proof in proofs for part in split(proof)]
    for fact in (*proofs, *news):
        scope.stated.setdefault(alpha_normal(fact.conclusion), fact)
    for fact in news:
        signs.record(scope, fact)
    old = len(scope.facts)
    scope.facts += sorted(news, key=lambda fact: fact.conclusion.size)
    eliminated = False
    for position in range(old, len(scope.facts)):
        _normalise(scope, position)
        scope.facts[position] = _tightened(scope, scope.facts[position])
        eliminated |= _eliminate(scope, scope.facts[position])
    for position, fact in enumerate(scope.facts):
        # New facts may settle an old atom, such as a power whose base is now known to be positive.
        if eliminated or (position < old and scope.newcomers is None and _may_change(fact.conclusion)):
            _normalise(scope, position)
    distinct = {fact.conclusion: fact for fact in scope.facts if not _is_trivial(fact.conclusion)}
    scope.facts = list(distinct.values())
    for fact in scope.facts[:]:
        for tactic in CONSEQUENCE.tactics_for(fact.conclusion):
            if (mark := (tactic.run, fact.conclusion)) not in scope.used:
                scope.used |= {mark}  # first, since it may open an inner scope
                try:
                    scope.facts.append(tactic.run(scope, fact))
                except (Stuck, TooLarge):
                    scope.used -= {mark}
    scope.memo.clear()
    vars(scope).pop("is_blind", None)
    if eliminated:
        scope.newcomers = None
        vars(scope).pop("points", None)


def _may_change(formula: Term) -> bool:
    """The laws of exp have no conditions, so no fact lets more of them apply."""
    others = (atom for atom in nested_atoms(formula) if atom.op != "exp")
    return any(is_unsampled(atom) or any(REWRITE.tactics_for(atom)) for atom in others)


def _is_trivial(formula: Term) -> bool:
    if formula.op not in RELATIONS:
        return False
    ratio = ratio_of(gap(formula))
    return not ratio.powers and (ratio.scale > 0) - (ratio.scale < 0) in signs.ALLOWED[formula.op]


def _normalise(scope: Scope, position: int) -> None:
    fact = normal_fact(scope, scope.facts[position])
    if fact is not scope.facts[position]:
        scope.facts[position] = fact
        scope.stated.setdefault(alpha_normal(fact.conclusion), fact)
        signs.record(scope, fact)
        scope.memo.clear()


def _tightened(scope: Scope, fact: Proof) -> Proof:
    """An inequality as an equation, if the opposite one is known too."""
    if fact.conclusion.op == "<=":
        for polynomial in ratio_of(gap(fact.conclusion)).powers:
            sign = scope.signs.get(polynomial, signs.UNKNOWN)
            if sign.values == {0}:
                return inferences.linear(eq(polynomial_term(polynomial), 0), *sign.proofs)
    return fact


def _eliminate(scope: Scope, fact: Proof) -> bool:
    """Turn an equation into a rewrite of one of its unknowns, preferring the one on the left."""
    if fact.conclusion.op != "=":
        return False
    left = alpha_normal(fact.conclusion.args[0])
    ratio = ratio_of(gap(fact.conclusion))
    vanishing = [p for p, k in ratio.powers.items() if k > 0 and 0 in signs.of_polynomial(scope, p).values]
    if len(vanishing) != 1:
        return False
    term = polynomial_term(vanishing[0])
    for atom in sorted(atoms(term), key=lambda atom: (atom is not left, atom.is_integer)):
        if atom in scope.rewrites or not (atom.op == "var" or (atom is left and atom.op == "call")):
            continue
        with suppress(Stuck, TooLarge):
            parts = linear_in(term, atom)
            if parts is None or 0 in signs.of_term(scope, parts[0]).values:
                continue
            value = tidy(-parts[1] / parts[0])
            relaxed = ("relaxed", atom) in scope.used
            if (atom.is_integer and not relaxed and whole(value) is None) or value.is_random > atom.is_random:
                continue
            premises = [p for x in (gap(fact.conclusion), parts[0]) for p in signs.of_term(scope, x).proofs]
            equation = eq(atom, (whole(value) if atom.is_integer else None) or value)
            premises += signs.nonzero_guards(scope, equation)
            scope.rewrites[atom] = inferences.linear(equation, fact, *premises)
            scope.memo.clear()
            return True
    return False
