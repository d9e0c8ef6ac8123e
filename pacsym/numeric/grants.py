"""Whether the means, suprema and gradients that a formula writes exist. A claim speaks of no other model."""

from __future__ import annotations

from contextlib import suppress

from pacsym.numeric.exact import Budget, Undefined, with_rising_precision
from pacsym.numeric.models import ModelScope
from pacsym.numeric.objects import Atoms, to_value
from pacsym.numeric.points import Listed, World
from pacsym.numeric.values import NoValue, Undecided
from pacsym.terms.core import core
from pacsym.terms.domains import existence_of_means
from pacsym.terms.logic import surely
from pacsym.terms.term import Term


def grants_hold(formula: Term, world: World, budget: Budget) -> bool:
    """True only if that is sure. A part with no value is left for the evaluator to report."""
    need = surely(existence_of_means(core(formula)))
    found = with_rising_precision(
        lambda scope: _holds(scope, need), world.values, world.outcomes, 128, budget, ModelScope
    )
    return bool(found)


def _holds(scope: ModelScope, need: Term) -> bool:
    match need.op, need.args:
        case "and", parts:
            return all(_holds(scope, part) for part in parts)
        case "surely", (inner,):
            return all(_holds(there, inner) for _, there in scope.outcomes())
        case "implies", (premise, consequence):
            return _is_false(scope, premise) or _holds(scope, consequence)
        case "forall", (x, body):
            return _holds_for_all(scope, x, body)
        case "has_mean" | "has_matrix_mean", _:  # the outcomes are finitely many
            return True
    try:
        if need.op == "differentiable":
            return bool(scope.truth(need))
        domain = scope.value(need.args[-1])
        if isinstance(domain, Listed) and not domain.is_complement:
            return bool(domain.members)
        return isinstance(domain, Atoms) or bool(scope.truth(need))
    except Undefined:
        return True


def _is_false(scope: ModelScope, formula: Term) -> bool:
    try:
        return scope.truth(formula) is False
    except (Undefined, Undecided):
        return False


def _holds_for_all(scope: ModelScope, x: Term, need: Term) -> bool:
    with suppress(Undecided):
        if _holds(scope.bind_unknown(x), need):
            return True
    try:
        places = scope.instances(x, need)
    except (Undefined, NoValue):
        return False
    return all(_holds(scope.bind(x, to_value(place)), need) for place in places)
