"""Compares the inverse of the binary divergence with a number, by the divergence at that number."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.facts.normal import normal_fact
from pacsym.prover.goals import Inequality, apply_lemma, prove
from pacsym.prover.state.registry import INEQUALITY, has_atom
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, root


@INEQUALITY.register(cost=30, levels=1, when=has_atom("kl_inverse"))
def by_divergence(scope: Scope, goal: Inequality, depth: int) -> Proof:
    for limit in (atom for atom in atoms(goal.term) if atom.op == "kl_inverse"):
        (q, c), threshold = limit.args, root(goal.term, limit)
        if threshold is None:
            continue
        for name in ("kl_inverse_le", "le_kl_inverse"):
            with suppress(Stuck):
                bound = normal_fact(scope, apply_lemma(scope, name, depth + 1, q=q, c=c, p=threshold))
                enough = prove(scope.assuming(bound.conclusion), goal.formula, 0)
                return inferences.modus_ponens(inferences.discharge(bound.conclusion, enough), bound)
    raise Stuck
