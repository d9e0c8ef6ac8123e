"""Hands a goal to the tactics for numbers, with an unknown in the place of each term about objects.

So `sum(loss(h, S(i)), i, 1, m) <= m` is proved as `sum(a(i), i, 1, m) <= m`, and then instantiated.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import waits_for_means
from pacsym.prover.deepening import FromFacts
from pacsym.prover.facts import leaves
from pacsym.prover.objects.core.clauses import parts_of
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.lookup import facts_on
from pacsym.prover.state.search_state import SearchState, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.reduction import OPENED
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim, UseLemma
from pacsym.terms.core import core
from pacsym.terms.objects import has_objects, is_about_objects, is_object
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import CONNECTIVES, OUTCOME_BINDERS, Term, app, subterms, var
from pacsym.terms.types import RANDOM, REAL, function_type

# By the depth of the search here: how deep the other goes, and what it may spend.
_EFFORT = {1: (2, 120), 2: (3, 300), 3: (4, 800), 4: (5, 2_000)}
_WORK_AT_ONCE, _WORK_FOR_A_LOOK = 12, 15


def is_opaque(term: Term) -> bool:
    return term.op == "if" or any(map(is_object, (term, *term.args)))


class _Abstraction:
    def __init__(self) -> None:
        self.values: dict[Term, Term] = {}
        self._names: dict[Term, Term] = {}

    def of(self, term: Term, bound: tuple[Term, ...] = ()) -> Term:
        if not has_objects(term):
            return term
        if not is_opaque(term):
            inside = [self.of(part, (*bound, *term.bound)) for part in term.inside]
            return term.with_args((*term.bound, *inside, *[self.of(arg, bound) for arg in term.outside]))
        holes: dict[Term, Term] = {}
        template = _template(term, holes)
        holes |= {variable: variable for variable in bound if variable in template.free}
        value = function(tuple(holes), template) if holes else template
        if (key := alpha_normal(value)) not in self._names:
            result = RANDOM if template.is_random and not template.is_formula else template.type
            self._names[key] = var(f"%a{len(self._names)}", function_type(value.parameters, result))
            self.values[self._names[key]] = value
        arguments = [self.of(argument, bound) for argument in holes.values()]
        return app("call", self._names[key], *arguments) if holes else self._names[key]


def _template(term: Term, holes: dict[Term, Term]) -> Term:
    """With a new variable for each number at which it reads a function or a map."""
    if term.op not in ("call", "apply", "in", "same"):
        return term
    args = []
    for position, arg in enumerate(term.args):
        if position and arg.type.is_number and term.op in ("call", "apply"):
            takes = term.args[0].parameters or term.args[0].type.value.parts
            same = (
                hole for hole, value in holes.items() if value is arg and hole.type is takes[position - 1]
            )
            args.append(next(same, var(f"%h{len(holes)}", takes[position - 1])))
            holes[args[-1]] = arg
        else:
            args.append(_template(arg, holes))
    return term.with_args(tuple(args))


def _closed_parts(formula: Term) -> list[Term]:
    """Those under its numeric binders too, as long as they do not mention a bound variable."""
    found = list(parts_of(formula))
    for binder in (part for part in parts_of(formula) if part.bound and not is_opaque(part)):
        found += [part for part in _closed_parts(binder.inside[0]) if binder.bound[0] not in part.free]
    return found


def _under_binders(context: Context, formulas: Sequence[Term]) -> Iterator[Proof]:
    """What is known of the terms of each sum, for every index in its range."""
    binders = dict.fromkeys(alpha_normal(p) for f in formulas for p in _closed_parts(f) if p.op in OPENED)
    for binder in (binder for binder in binders if has_objects(binder) and not is_opaque(binder)):
        inner, body = context.under(binder) if binder.op == "forall" else context.inside(binder)
        moving = [part for part in _closed_parts(body) if inner.opened in part.free]
        facts = [
            f
            for f in facts_on(inner, moving)
            if has_objects(f.conclusion) and inner.opened in f.conclusion.free
        ]
        for fact in (*facts, *_under_binders(inner, [body])):
            if inner.opened in fact.conclusion.free and _is_of_use(fact.conclusion, moving):
                yield inner.closed(fact)


def _is_of_use(formula: Term, sight: Sequence[Term]) -> bool:
    """That a term is in a set says nothing of numbers, unless the goal speaks of it."""
    if formula.op in (*CONNECTIVES, "surely") or (formula.op == "forall" and not is_opaque(formula)):
        return all(_is_of_use(part, sight) for part in formula.inside or formula.args)
    return not is_opaque(formula) or alpha_normal(formula) in map(alpha_normal, sight)


def numeric_facts(context: Context, formulas: Sequence[Term]) -> list[Proof]:
    """Those that the tactics for numbers could use on these formulas."""
    sight = [part for formula in formulas for part in _closed_parts(formula)]
    own = [f for f in context.facts.all if _needs_no_instance(f.conclusion)]
    found = [f for f in facts_on(context, [*formulas, *sight]) if _is_of_use(f.conclusion, sight)]
    return [*own, *found, *_under_binders(context, [*formulas, *[fact.conclusion for fact in found]])]


def _needs_no_instance(formula: Term) -> bool:
    if waits_for_means(formula):
        return False
    if formula.op == "forall" and formula.bound[0].type is REAL:
        # A tail bound at every level is used whole.
        return not has_objects(formula) or any(
            p.op in (*OUTCOME_BINDERS, "mean_over") for p in subterms(formula)
        )
    return not has_objects(formula) or formula.op in OUTCOME_BINDERS


def _at_every_outcome(context: Context, fact: Proof) -> Proof:
    if not fact.conclusion.is_random:
        return fact
    rests_on = () if context.steady is context else inferences.hypotheses_of_each(fact)[fact]
    return fact if any(formula.is_random for formula in rests_on) else inferences.every_outcome(fact)


def by_abstraction(context: Context, goal: Term, facts: Sequence[Proof], depth: int) -> Proof:
    search, abstraction = context.search, _Abstraction()
    general = abstraction.of(goal)
    sure = [_at_every_outcome(context, fact) for fact in facts]
    premises = {alpha_normal(abstraction.of(fact.conclusion)): fact for fact in sure}
    hints = [_abstracted(abstraction, hint) for hint in context.hints if is_about_chance(context, hint)]
    deepest, work = _EFFORT[depth]
    prover = FromFacts(search, general, tuple(premises), hints)
    try:
        with search.at_most(_WORK_AT_ONCE):
            proof = prover.run(0)
    except Stuck:
        if _is_false(search, Claim(tuple(premises), general)):
            raise Stuck("false with its objects unknown") from None
        with search.at_most(work * (1 + bool(hints))):
            proof = prover.run(deepest)
    proof = leaves.trim(proof, search.untrimmed)
    used = [formula for formula in premises if formula in inferences.hypotheses_of_each(proof)[proof]]
    for formula in reversed(used):
        proof = inferences.discharge(formula, proof)
    proof = inferences.instantiate(
        proof, {v: x for v, x in abstraction.values.items() if v in proof.conclusion.free}
    )
    for formula in used:
        proof = inferences.modus_ponens(proof, premises[formula])
    return proof


def _is_false(search: SearchState, claim: Claim) -> bool:
    """Mostly the facts at hand are too few, and a quick look shows that sooner than a search."""
    if claim not in search.shared:
        search.spend(_WORK_FOR_A_LOOK)
        search.shared[claim] = refute(claim, thorough=False).refutation is not None
    return bool(search.shared[claim])


def is_about_chance(context: Context, hint: UseLemma) -> bool:
    """A lemma on E or Pr can be matched only once the means over draws have become expectations."""
    lemma = context.search.lemmas[hint.name]
    return not is_about_objects(lemma) and any(
        part.op in OUTCOME_BINDERS for part in subterms(core(lemma.goal))
    )


def _abstracted(abstraction: _Abstraction, hint: UseLemma) -> UseLemma:
    return replace(hint, values=tuple((name, abstraction.of(core(value))) for name, value in hint.values))
