"""The finite checks that a .deriv file can run by name. Importing this module is cheap."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from pacsym.errors import InputError, InternalError
from pacsym.models.exhaustive.plan import Plan

# The module of pacsym.models.exhaustive that holds the function of each name.
_TOPICS = {
    "classes": """
        vc_thresholds vc_intervals vc_conjunctions vc_all_functions vc_finite shatter_bound
        sauer sauer_tight pajor pajor_steps pajor_steps_as_printed""",
    "geometry": "radon halfspace_upper halfspace_lower halfspace_lower_as_printed",
    "networks": "network_count network_count_as_printed network_vc network_vc_as_printed",
    "no_free_lunch": "nfl_pairing nfl_expected_error nfl_theorem nfl_theorem_as_printed",
    "erm": "finite_union threshold_size symmetrisation vc_learnable vc_learnable_as_printed",
    "conjunctions": """
        conj_invariant conj_error conj_error_as_printed conj_survival conj_survival_as_printed
        three_cnf three_cnf_survival three_cnf_survival_as_printed""",
    "hardness": "dnf_reduction dnf_to_cnf consistency_rp consistency_rp_as_printed clocked_learner",
    "majority": """
        midlearn_argmin midlearn_argmin_as_printed reweighting majority_error sample2_cost
        sample3_cost sample3_cost_as_printed sample3_cost_test_as_printed
        h2_error_range h2_error_range_as_printed""",
    "recursion": "reclearn_calls reclearn_calls_as_printed reclearn_accuracy",
    "risk": "bayes_classifier lda_rule erm_two_sup srm_oracle",
}
_TOPIC_OF = {name: topic for topic, names in _TOPICS.items() for name in names.split()}


@dataclass(frozen=True)
class CheckOutcome:
    """`cases` counts those examined: all of them, or all up to the first that fails."""

    holds: bool
    statement: str
    size: str
    cases: int
    failing_case: str | None


def check_names() -> tuple[str, ...]:
    return tuple(_TOPIC_OF)


def run_check(
    name: str, larger: bool = False, progress: Callable[[int, int], None] | None = None
) -> CheckOutcome:
    """Run one check on every case, smallest first. `progress(done, total)` hears of each group of cases."""
    return run_plan(plan_of(name, larger), progress)


def plan_of(name: str, larger: bool = False) -> Plan[Any]:
    if name not in _TOPIC_OF:
        near = get_close_matches(name, _TOPIC_OF, n=1)
        hint = f"did you mean '{near[0]}'?" if near else "docs/finite-checks.md lists them"
        raise InputError(f"there is no finite check named '{name}'", hint=hint)
    plan: Plan[Any] = getattr(import_module(f"pacsym.models.exhaustive.{_TOPIC_OF[name]}"), name)(larger)
    return plan


def run_plan(plan: Plan[Any], progress: Callable[[int, int], None] | None = None) -> CheckOutcome:
    cases = 0
    for done, group in enumerate(plan.groups, 1):
        for finding in plan.examine(group):
            if isinstance(finding, str):
                return CheckOutcome(False, plan.statement, plan.size, cases + 1, finding)
            cases += finding
        if progress:
            progress(done, len(plan.groups))
    if not cases:
        raise InternalError(f"no case was examined for: {plan.statement}")
    return CheckOutcome(True, plan.statement, plan.size, cases, None)
