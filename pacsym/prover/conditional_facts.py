"""Facts that hold only where some means exist. They are used once those means are granted or proved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts.normal import conclusion_of
from pacsym.prover.goals import prove
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term

_WORK_FOR_A_MEAN = 200
_SHARE_OF_WORK = 0.4


def says_means_exist(formula: Term) -> bool:
    if formula.op == "and":
        return bool(formula.args) and all(map(says_means_exist, formula.args))
    if formula.op in ("forall", "implies", "surely"):
        return says_means_exist(formula.args[-1])
    return formula.op in ("has_mean", "has_mean_over", "has_sup", "has_matrix_mean", "has_matrix_mean_over")


def waits_for_means(formula: Term) -> bool:
    return formula.op == "implies" and says_means_exist(formula.args[0])


def sort_out(formulas: Iterable[Term]) -> tuple[list[Proof], list[Proof]]:
    """The hypotheses that can be used at once, and those that wait for a mean."""
    given = {alpha_normal(formula): inferences.assume(formula) for formula in formulas}
    ready, waiting = [], []
    for fact in given.values():
        if not waits_for_means(fact.conclusion):
            ready.append(fact)
            continue
        needed, consequence = (conjuncts(alpha_normal(side)) for side in fact.conclusion.args)
        if set(consequence) <= set(needed):
            continue
        if all(mean in given for mean in needed):
            ready += inferences.parts(conclusion_of(fact, *[given[mean] for mean in needed]))
        else:
            waiting.append(fact)
    return ready, waiting


def released(scope: Scope, waiting: Sequence[Proof]) -> list[Proof]:
    """The means that can be proved, and what the waiting facts then say. The latest are tried first."""
    found: list[Proof] = []
    with suppress(Stuck), scope.search.at_most(scope.search.work * _SHARE_OF_WORK):
        for fact in reversed(waiting):
            with suppress(Stuck, TooLarge):
                means = [_mean(scope, mean) for mean in conjuncts(fact.conclusion.args[0])]
                found[:0] = [*means, *inferences.parts(conclusion_of(fact, *means))]
    return found


def _mean(scope: Scope, mean: Term) -> Proof:
    with scope.search.at_most(max(_WORK_FOR_A_MEAN, scope.search.work / 4)):
        return prove(scope, mean, 1)
