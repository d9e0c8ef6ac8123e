"""An integral or a limit is replaced by its value, where that can be found."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.prover.facts.normal import equation_for, opened, use
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.symbolic import inferences
from pacsym.terms.substitution import function
from pacsym.terms.term import Term


def rewrite_integral(scope: Scope, atom: Term) -> Proof | None:
    from pacsym.prover.tactics.integrals import evaluated

    if is_unsampled(atom.args[1]) or "evaluating" in scope.used:
        return None
    return equation_for(scope, atom, evaluated(scope.knowing([], mark="evaluating"), atom))


def rewrite_limit(scope: Scope, atom: Term) -> Proof | None:
    from pacsym.prover.tactics.limits import limit_of

    if "evaluating" in scope.used:
        return None
    x, (body,) = opened(scope, [atom])
    limit = limit_of(scope.knowing([], mark="evaluating"), body, x)
    value = limit.conclusion.args[2]
    return inferences.linear(
        Term("=", (atom, value)), use(scope, "limit_def", limit, f=function((x,), body), L=value)
    )
