"""The rules of inference. Each takes one inference and the hypotheses that its premises rest on.

A rule returns the hypotheses that the conclusion rests on, or raises Rejected.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from pacsym.kernel import calculus, events, farkas, solver, words
from pacsym.kernel.proof import Proof, Rejected, require
from pacsym.kernel.ratios import ratio_of
from pacsym.kernel.signs import Case, Impossible
from pacsym.kernel.statements import instance
from pacsym.numeric.exact import truth
from pacsym.terms.claim import Claim
from pacsym.terms.logic import conjuncts, equal, forall_in, le, lt, sides_of
from pacsym.terms.objects import has_objects
from pacsym.terms.operators import OPERATORS
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import OUTCOME_BINDERS, RELATIONS, Term, app, subterms
from pacsym.terms.types import INT, REAL

Hypotheses = frozenset[Term]  # each in alpha-normal form


def _same(given: Term, expected: Term) -> None:
    require(
        given is expected or alpha_normal(given) is alpha_normal(expected), "a formula is not the one needed"
    )


def _parts(formula: Term, op: str) -> tuple[Term, ...]:
    require(formula.op == op, f"a formula should be '{op}', and is '{formula.op}'")
    return formula.args


def _sides(equation: Term) -> tuple[Term, ...]:
    sides = sides_of(equation)
    if sides is None:
        raise Rejected("a formula should be an equation or an equivalence")
    return sides


def _only_premise(step: Proof) -> Term:
    require(len(step.premises) == 1, "there must be one premise")
    return step.premises[0].conclusion


def assume(step: Proof, _: Hypotheses) -> Hypotheses:
    return frozenset([alpha_normal(step.conclusion)])


def discharge(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    condition, consequence = _parts(step.conclusion, "implies")
    _same(_only_premise(step), consequence)
    return hypotheses - {alpha_normal(condition)}


def modus_ponens(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    implication, condition = (premise.conclusion for premise in step.premises)
    _same(implication, app("implies", condition, step.conclusion))
    return hypotheses


def generalize(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    variable, body = _parts(step.conclusion, "forall")
    _same(_only_premise(step), body)
    require(
        all(variable not in hypothesis.free for hypothesis in hypotheses), "a hypothesis limits the variable"
    )
    return hypotheses


def specialize(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    variable, body = _parts(_only_premise(step), "forall")
    (value,) = step.terms
    _same(step.conclusion, substitute(body, {variable: value}))
    return hypotheses


def _values(step: Proof) -> tuple[tuple[Term, Term], ...]:
    """Its terms are each variable in turn with its value."""
    return tuple(zip(step.terms[::2], step.terms[1::2], strict=True))


def instantiate(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    """As `generalize` and then `specialize`, but also for functions and random variables."""
    values = dict(_values(step))
    _same(step.conclusion, substitute(_only_premise(step), values))
    require(all(formula.free.isdisjoint(values) for formula in hypotheses), "a hypothesis limits a variable")
    return hypotheses


def every_outcome(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    _same(_only_premise(step), *_parts(step.conclusion, "surely"))
    require(not any(hypothesis.is_random for hypothesis in hypotheses), "a hypothesis limits the outcome")
    return hypotheses


def this_outcome(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    _same(step.conclusion, *_parts(_only_premise(step), "surely"))
    return hypotheses


def only_regroups(leaf: Proof) -> bool:
    """Nearly half of all leaves only take conjunctions apart and put them together."""
    given = {alpha_normal(part) for premise in leaf.premises for part in conjuncts(premise.conclusion)}
    return given.issuperset(map(alpha_normal, conjuncts(leaf.conclusion)))


def arithmetic(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    require(step.name in solver.METHODS, "there is no such method")
    premises = tuple(premise.conclusion for premise in step.premises)
    if step.terms:
        holds = farkas.follows(premises, step.conclusion, step.terms)
    else:
        holds = only_regroups(step) or solver.follows(premises, step.conclusion, step.name)
    require(holds, "arithmetic does not give the conclusion")
    return hypotheses


def _interchangeable(old: Term, new: Term, equal: frozenset[tuple[Term, ...]]) -> bool:
    if old is new or (old, new) in equal or (new, old) in equal:
        return True
    if old.op != new.op or len(old.args) != len(new.args) or not old.args:
        return False
    if old.op in OUTCOME_BINDERS:
        equal = frozenset(pair for pair in equal if not any(side.is_random for side in pair))
    if old.bound != new.bound:
        return False
    for old_body, new_body in zip(old.inside, new.inside, strict=True):
        unbound = frozenset(pair for pair in equal if all(side.free.isdisjoint(old.bound) for side in pair))
        if not _interchangeable(old_body, new_body, unbound):
            return False
    return all(_interchangeable(a, b, equal) for a, b in zip(old.outside, new.outside, strict=True))


def congruence(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    """From equations s = t: C[s] = C[t], or C[s] implies C[t]."""
    old, new = step.conclusion.args if step.conclusion.op == "implies" else _sides(step.conclusion)
    pairs = frozenset(_sides(premise.conclusion) for premise in step.premises)
    require(_interchangeable(old, new, pairs), "the two sides differ by more than the equations")
    return hypotheses


def extensionality(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    """Two binders are equal if their bodies are, wherever the first reads its body."""
    old, new = _sides(step.conclusion)
    visits = OPERATORS[old.op].visits if old.op in OPERATORS and old.op not in OUTCOME_BINDERS else None
    if visits is None or (old.op, old.bound, old.outside) != (new.op, new.bound, new.outside):
        raise Rejected("the two sides must be one binder, and differ only in its body")
    require(old.bound[0] not in old.free, "the bound variable must not be free in the binder")
    (before,), (after,) = old.inside, new.inside
    _same(_only_premise(step), visits(old, old.bound[0], equal(before, after)))
    return hypotheses


def definition(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    named, meant = _sides(step.conclusion)
    meaning = OPERATORS[named.op].definition if named.op in OPERATORS else None
    if meaning is None:
        raise Rejected("the left side has no definition")
    _same(meant, meaning(*named.args))
    return hypotheses


def expand(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    """An identity between matrices, or their inner products. The premises say that no divisor is zero."""
    require(step.conclusion.op in ("=", "same"), "the conclusion must be an equation")
    one, other = step.conclusion.args
    require(one.type.is_number or is_matrix(one), "the sides must be numbers or matrices")
    case = Case()
    with suppress(Impossible):
        case.assume((premise.conclusion, True) for premise in step.premises)
    for ratio in map(ratio_of, words.differences(one, other)):
        require(not ratio.scale and case.has_value(ratio), "the two sides do not expand alike")
    return hypotheses


def induction(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    k, body = _parts(step.conclusion, "forall")
    bound, claim = _parts(body, "implies")
    start = _parts(bound, "<=")[0]
    require(k.type is INT and bound is le(start, k) and k not in start.free, "induction needs start <= k")
    base, heredity = (premise.conclusion for premise in step.premises)
    _same(base, substitute(claim, {k: start}))
    _same(heredity, app("forall", k, app("implies", app("and", bound, claim), substitute(claim, {k: k + 1}))))
    return hypotheses


def differentiate(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    _same(step.conclusion, calculus.differentiation(*step.terms))
    return hypotheses


def _only_numbers(term: Term) -> None:
    parts = subterms(term)
    require(
        not has_objects(term) and all(p.op not in OUTCOME_BINDERS for p in parts),
        "only numbers are evaluated",
    )


def evaluate(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    """A relation between constants, decided exactly or with Arb."""
    require(step.conclusion.op in RELATIONS and not step.conclusion.free, "only constants are evaluated")
    _only_numbers(step.conclusion)
    require(truth(step.conclusion) is True, "evaluation does not give the conclusion")
    return hypotheses


def enclose(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    """A term of one variable is positive on an interval, piece by piece."""
    term, x, *cuts = step.terms
    _only_numbers(term)
    require(x.type is REAL and term.free <= {x}, "the term must depend on one real variable")
    require(len(cuts) > 1 and all(cut.op == "num" for cut in cuts), "the cuts must be numbers")
    _same(step.conclusion, forall_in(x, cuts[0], cuts[-1], lt(0, term)))
    for low, high in pairwise(cut.value for cut in cuts):
        require(low < high and calculus.positive_between(term, x, low, high), "a piece is not shown positive")
    return hypotheses


def weights(step: Proof, hypotheses: Hypotheses) -> Hypotheses:
    event, *basic = step.terms
    _same(step.conclusion, events.weights(event, basic))
    return hypotheses


def check_instance(step: Proof, lemma: Claim) -> None:
    """The rule `lemma`."""
    _same(step.conclusion, instance(lemma, _values(step)))


RULES: dict[str, Callable[[Proof, Hypotheses], Hypotheses]] = {
    rule.__name__: rule
    for rule in (
        *(assume, discharge, modus_ponens, generalize, specialize, instantiate, every_outcome, this_outcome),
        *(arithmetic, congruence, extensionality, induction, differentiate, evaluate, enclose, weights),
        *(definition, expand),
    )
}
