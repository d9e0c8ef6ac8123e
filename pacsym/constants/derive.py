"""A formula B such that a claim holds whenever its variable is at least B."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from pacsym.checker.decide import decide
from pacsym.checker.verdicts import Verdict
from pacsym.constants.guessing.solving import Plan, Solver, Step
from pacsym.constants.proving.certificates import proves_in_turn
from pacsym.errors import InputError
from pacsym.language.shadowing import apart_from, shadowing
from pacsym.notation.text import to_text
from pacsym.refuter.refute import refute
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, UseLemma
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts, lt
from pacsym.terms.term import ONE, ZERO, Term, app, subterms

_MOST_PLANS = 12
_MOST_PROOFS = 3


@dataclass(frozen=True)
class Derived:
    """If there is a `suggestion`, the bound is proved only once that is assumed too, so it is `open`."""

    bound: Term | None
    verdict: Verdict
    suggestion: tuple[Term, ...] = ()
    steps: tuple[Step, ...] = ()
    reason: str = ""

    @property
    def has_theorem(self) -> bool:
        return self.verdict == "proved" or bool(self.suggestion)


def derive(claim: Claim, variable: Term, *, prove: bool = True) -> Derived:
    """With `prove=False` the bound is only looked for, and the verdict is `open`."""
    found = _derive(claim, variable, prove)
    if found.bound is None:
        return found
    bound = apart_from(claim.variables, found.bound)
    steps = [apart_from(claim.variables, formula) for formula, _ in found.steps]
    if hidden := shadowing(claim.variables, [bound, *steps]):
        name = hidden[0].name
        raise InputError(f"the bound needs {name}, which a variable of that name hides", hint="rename it")
    return replace(found, bound=bound)


def _derive(claim: Claim, variable: Term, prove: bool) -> Derived:
    if claim.assumptions and prove and decide(Claim(claim.assumptions, lt(0, 1))).verdict == "vacuous":
        return Derived(None, "vacuous", reason="the assumptions contradict one another")
    solver = Solver(variable, claim.variables)
    plans = list(islice(_plans(claim, variable, solver), _MOST_PLANS))
    domain = _domain_thresholds(claim, variable, solver)
    unproved = None
    for extra in ((), _usual_hypotheses(claim, variable)):
        hopeful = (found for plan in plans if (found := _trimmed(claim, variable, plan, domain, extra)))
        for needed, plan in islice(hopeful, _MOST_PROOFS):
            if not needed:
                unproved = unproved or _bound(plan)
            if prove and _proves(claim, variable, needed, plan):
                reason = "it needs more assumptions" if needed else ""
                return Derived(_bound(plan), "open" if needed else "proved", needed, plan.steps, reason)
        if unproved:
            return Derived(unproved, "open", reason="no counterexample was found, but no proof either")
    cause = "each one tried has a counterexample" if plans else "the claim has no form that pacsym solves"
    return Derived(None, "open", reason=f"{cause}; it must hold for all large {variable.name}")


def theorem_text(claim: Claim, variable: Term, derived: Derived, name: str) -> str:
    """A theorem in the .deriv language. `derived.has_theorem` must be true."""
    assert derived.bound is not None
    lines = [f"theorem {name}"]
    kinds: dict[str, list[str]] = {"int": [], "real": []}
    for v in claim.variables:
        kinds.setdefault(repr(v.type), []).append(v.name)
    lines += [f"  let {', '.join(names)} : {kind}" for kind, names in kinds.items() if names]
    assumptions = (*claim.assumptions, *derived.suggestion, app(">=", variable, derived.bound))
    lines += [f"  assume {_text(claim, assumption)}" for assumption in assumptions]
    for number, (formula, hints) in enumerate(derived.steps, 1):
        lines.append(f"  have step{number}: {_text(claim, formula)}")
        lines += [f"    by {_hint_text(claim, hint)}" for hint in hints if isinstance(hint, UseLemma)]
    return "\n".join([*lines, f"  show {_text(claim, claim.goal)}", ""])


def _text(claim: Claim, term: Term) -> str:
    return to_text(apart_from(claim.variables, term))


def _hint_text(claim: Claim, hint: UseLemma) -> str:
    values = ", ".join(f"{name} = {_text(claim, value)}" for name, value in hint.values)
    return f"{hint.name.removeprefix(LIBRARY_PREFIX)}({values})"


def _plans(claim: Claim, variable: Term, solver: Solver) -> Iterator[Plan]:
    links = [part for part in conjuncts(core(claim.goal)) if variable in part.free]
    if all(link.op in ("<", "<=") for link in links):
        # Another link of a chain may hold for every value, or from the first on.
        spare = [Plan(())] * (len(links) > 1)
        options = [list(islice(solver.plans(link), _MOST_PLANS)) + spare for link in links]
        plans = (sum(chosen, Plan(())) for chosen in product(*options))
        yield from dict.fromkeys(plan for plan in islice(plans, 200) if plan.thresholds)


def _domain_thresholds(claim: Claim, variable: Term, solver: Solver) -> tuple[Term, ...]:
    """Where the logarithms, roots and quotients begin to have a value."""
    found = []
    for condition in conjuncts(definedness(core(claim.goal))):
        if variable in condition.free and condition.op in ("<", "<=") and condition.args[0] is ZERO:
            for part in subterms(condition.args[1]):
                if part.op == "log" and variable in part.free and condition.op == "<=":
                    found += [
                        plan.thresholds[0] for plan in islice(solver.plans(app("<=", 1, *part.args)), 1)
                    ]
            found += [plan.thresholds[0] for plan in islice(solver.plans(condition), 2) if not plan.steps]
    return tuple(dict.fromkeys([*(threshold for threshold in found if threshold is not ZERO), ONE]))


def _usual_hypotheses(claim: Claim, variable: Term) -> tuple[Term, ...]:
    """What prose leaves unsaid: that parameters are positive, and below 1 where 1 - x is written."""
    numbers = [v for v in claim.variables if v is not variable and not v.parameters and not v.is_random]
    small = [part.args[1] for part in subterms(core(claim.goal)) if part.op == "-" and part.args[0] is ONE]
    return (*(app(">", v, 0) for v in numbers), *(lt(x, 1) for x in small if variable not in x.free))


def _bound(plan: Plan) -> Term:
    return plan.thresholds[0] if len(plan.thresholds) == 1 else app("max", *plan.thresholds)


def _stated(claim: Claim, variable: Term, extra: Sequence[Term], plan: Plan) -> tuple[Term, ...]:
    return (*claim.assumptions, *extra, app(">=", variable, _bound(plan)))


def _is_plausible(claim: Claim, variable: Term, extra: Sequence[Term], plan: Plan) -> bool:
    """The bound must have a value wherever the assumptions hold, or it would say nothing there."""
    bound = _bound(plan)
    claims = [Claim((*claim.assumptions, *extra), app("=", bound, bound))]
    goals = (claim.goal, *(formula for formula, _ in plan.steps))
    claims += [Claim(_stated(claim, variable, extra, plan), goal) for goal in goals]
    for thorough, candidate in (*product([False], claims), (True, claims[1])):
        findings = refute(candidate, thorough)
        if findings.refutation or findings.undefined:
            return False
    return True


def _trimmed(
    claim: Claim, variable: Term, plan: Plan, domain: Sequence[Term], extra: Sequence[Term]
) -> tuple[tuple[Term, ...], Plan] | None:
    """The plan with as few more thresholds and hypotheses as leave it no counterexample."""
    widened = [plan, *(plan + Plan((threshold,)) for threshold in domain), plan + Plan(tuple(domain))]
    chosen = next((p for p in dict.fromkeys(widened) if _is_plausible(claim, variable, extra, p)), None)
    if chosen is None:
        return None
    for hypothesis in extra[::-1]:
        fewer = [other for other in extra if other is not hypothesis]
        extra = fewer if _is_plausible(claim, variable, fewer, chosen) else extra
    return tuple(extra), chosen


def _proves(claim: Claim, variable: Term, extra: Sequence[Term], plan: Plan) -> bool:
    assumptions, bound = _stated(claim, variable, extra, plan), _bound(plan)
    return (
        proves_in_turn(assumptions[:-1], [(app("=", bound, bound), ())])
        and proves_in_turn(assumptions, plan.steps)
        and decide(Claim(assumptions, claim.goal), known=[step for step, _ in plan.steps]).verdict == "proved"
    )
