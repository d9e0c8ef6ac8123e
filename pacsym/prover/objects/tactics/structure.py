"""The moves that lose nothing: taking a goal's logic apart, reducing it, and naming what exists."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.context import STRUCTURE, Context
from pacsym.prover.objects.core.intake import simplification
from pacsym.prover.objects.core.lookup import as_instance
from pacsym.prover.objects.core.rewriting import backward, result
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.scope import negation
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.terms.logic import is_existential
from pacsym.terms.substitution import substitute
from pacsym.terms.term import FALSE, Term


@STRUCTURE.register(cost=10)
def by_reduction(context: Context, goal: Term, depth: int) -> Proof | None:
    equation = simplification(context.search, context.facts, goal)
    return equation and backward(equation, context.prove(result(equation), depth))


@STRUCTURE.register(cost=11, depths=DEEP, when=lambda goal: goal.op not in ("and", "implies", "forall"))
def unless_false(context: Context, goal: Term, _: int) -> None:
    if (
        not says_means_exist(goal)
        and goal is not FALSE
        and context.search.shared["examples"].contradict(context, goal)
    ):
        raise Stuck("false in a small model")


@STRUCTURE.register("and", "implies", "forall", "surely", "not", cost=20)
def by_introduction(context: Context, goal: Term, depth: int) -> Proof | None:
    match goal.op, goal.args:
        case "and", parts:
            return inferences.linear(goal, *[context.gradually(part, depth) for part in parts])
        case "implies", (condition, consequence):
            inner = context.assuming(condition)
            return inferences.discharge(condition, inner.prove(consequence, depth))
        case "forall", _:
            if fact := as_instance(context, goal):
                return fact
            inner, body = context.under(goal)
            return inner.closed(inner.prove(body, depth))
        case "surely", (body,):
            return inferences.every_outcome(context.steady.prove(body, depth))
        case "not", (body,) if negation(body) is not goal:
            return context.prove(negation(body), depth)
    return None


def obtained(context: Context, existential: Proof) -> Context:
    """With a name for what the fact says exists. `inferences.choose` gets rid of it."""
    x, body = existential.conclusion.args[0].args
    inner = context.opening(x, negation(body), existential.conclusion)
    inner.is_witness = True
    inner.used = context.used | {("named", existential.conclusion)}
    return inner


def without_name(existential: Proof, inner: Context, proof: Proof) -> Proof:
    assert inner.opened
    x, body = existential.conclusion.args[0].args
    enough = inferences.discharge(inner.guard, proof)
    return inferences.choose(existential, inner.opened, substitute(body, {x: inner.opened}), enough)


@STRUCTURE.register(cost=12, depths=DEEP)
def by_naming(context: Context, goal: Term, depth: int) -> Proof | None:
    for fact in context.facts.all:
        if is_existential(fact.conclusion) and ("named", fact.conclusion) not in context.used:
            inner = obtained(context, fact)
            return without_name(fact, inner, inner.prove(goal, depth))
    return None
