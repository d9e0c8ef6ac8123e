"""A formula B such that a claim holds whenever its variable is at least B."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from pacsym.checker.decide import decide
from pacsym.constants.guessing.points import is_plausible
from pacsym.constants.guessing.solving import InequalitySolver, Proposal
from pacsym.constants.posing.hypotheses import fewest, usual_hypotheses
from pacsym.constants.posing.query import Query
from pacsym.constants.proving.certificates import search, unless_vacuous
from pacsym.constants.solutions import DerivedBound
from pacsym.errors import InputError
from pacsym.kernel import Theorem
from pacsym.language.shadowing import apart_from, shadowing
from pacsym.notation.text import to_text
from pacsym.refuter.refute import refute
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, UseLemma
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts, le, lt
from pacsym.terms.term import ONE, ZERO, Term, app, subterms

_MOST_PROPOSALS = 12
_MOST_PROOFS = 4
_READABLE = 100  # the size of a formula that is worth reading


def derive(claim: Claim, variable: Term, *, prove: bool = True) -> DerivedBound:
    """With `prove=False` the bound is only looked for, and the verdict is `open`."""
    found = _derive(Query(claim, variable), prove)
    steps = [apart_from(claim.variables, formula) for formula, _ in found.steps]
    if found.bound and (hidden := shadowing(claim.variables, [found.bound, *steps])):
        name = hidden[0].name
        raise InputError(f"the bound needs {name}, which a variable of that name hides", hint="rename it")
    return found


def _derive(query: Query, prove: bool) -> DerivedBound:
    claim, variable = query
    clash = decide(Claim(claim.assumptions, lt(0, 1))) if claim.assumptions and prove else None
    if clash and clash.verdict == "vacuous":
        return DerivedBound(query, disproof=(clash.theorem,), reason="the assumptions contradict one another")
    solver = InequalitySolver(variable, claim.variables)
    proposals = list(islice(_proposals(claim, variable, solver), _MOST_PROPOSALS))
    proposals.sort(key=lambda proposal: any(threshold.size > _READABLE for threshold in proposal.thresholds))
    domain = _domain_thresholds(claim, variable, solver)
    unproved = None
    for extra in ((), usual_hypotheses(query)):
        hopeful = (found for proposal in proposals for found in _trimmed(query, proposal, domain, extra))
        for found in islice(hopeful, _MOST_PROOFS):
            if not found.suggestion:
                unproved = unproved or found.bound
            if prove and (found := _with_proof(found)).has_theorem:
                return replace(found, reason="it needs more assumptions" if found.suggestion else "")
        if unproved:
            return DerivedBound(query, unproved, reason="no counterexample was found, but no proof either")
    cause = "each one tried has a counterexample" if proposals else "the claim has no form that pacsym solves"
    return DerivedBound(query, reason=f"{cause}; it must hold for all large {variable.name}")


def theorem_text(derived: DerivedBound, name: str) -> str:
    """A theorem in the .deriv language. `derived.has_theorem` must be true."""
    claim = derived.statements[1]
    lines = [f"theorem {name}"]
    kinds: dict[str, list[str]] = {"int": [], "real": []}
    for v in claim.variables:
        kinds.setdefault(repr(v.type), []).append(v.name)
    lines += [f"  let {', '.join(names)} : {kind}" for kind, names in kinds.items() if names]
    lines += [f"  assume {_text(claim, assumption)}" for assumption in claim.assumptions]
    for number, (formula, hints) in enumerate(derived.steps, 1):
        lines.append(f"  have step{number}: {_text(claim, formula)}")
        lines += [f"    by {_hint_text(claim, hint)}" for hint in hints if isinstance(hint, UseLemma)]
    return "\n".join([*lines, f"  show {_text(claim, claim.goal)}", ""])


def _text(claim: Claim, term: Term) -> str:
    return to_text(apart_from(claim.variables, term))


def _hint_text(claim: Claim, hint: UseLemma) -> str:
    values = ", ".join(f"{name} = {_text(claim, value)}" for name, value in hint.values)
    return f"{hint.name.removeprefix(LIBRARY_PREFIX)}({values})"


def _proposals(claim: Claim, variable: Term, solver: InequalitySolver) -> Iterator[Proposal]:
    links = [part for part in conjuncts(core(claim.goal)) if variable in part.free]
    if all(link.op in ("<", "<=") for link in links):
        # Another link of a chain may hold for every value, or from the first on.
        spare = [Proposal(())] * (len(links) > 1)
        options = [list(islice(solver.proposals(link), _MOST_PROPOSALS)) + spare for link in links]
        proposals = (sum(chosen, Proposal(())) for chosen in product(*options))
        yield from dict.fromkeys(proposal for proposal in islice(proposals, 200) if proposal.thresholds)


def _domain_thresholds(claim: Claim, variable: Term, solver: InequalitySolver) -> tuple[Term, ...]:
    """Where the logarithms, roots and quotients begin to have a value."""
    found: list[Proposal] = []
    for condition in conjuncts(definedness(core(claim.goal))):
        if variable in condition.free and condition.op in ("<", "<=") and condition.args[0] is ZERO:
            for part in subterms(condition.args[1]):
                if part.op == "log" and variable in part.free and condition.op == "<=":
                    found += islice(solver.proposals(app("<=", 1, *part.args)), 1)
            found += [exact for exact in islice(solver.proposals(condition), 2) if not exact.steps]
    return tuple(dict.fromkeys([*(one.thresholds[0] for one in found if one.thresholds[0] is not ZERO), ONE]))


def _is_plausible(found: DerivedBound) -> bool:
    has_value, suffices = found.statements
    steps = [Claim(suffices.assumptions, formula) for formula, _ in found.steps]
    return all(map(is_plausible, (has_value, suffices, *steps))) and not refute(suffices, thorough=True).fault


def _trimmed(
    query: Query, proposal: Proposal, domain: Sequence[Term], extra: tuple[Term, ...]
) -> Iterator[DerivedBound]:
    """The bound with as few more thresholds and hypotheses as leave it no counterexample.

    Then with every threshold, since one that is implied may yet be hard to prove.
    """

    def with_more(more: tuple[Term, ...]) -> DerivedBound:
        first, *others = (proposal + Proposal(more)).thresholds
        bound = apart_from(query.claim.variables, app("max", first, *others) if others else first)
        return DerivedBound(query, bound, extra, proposal.steps)

    choices = dict.fromkeys([(), *((threshold,) for threshold in domain), tuple(domain)])
    if (fewer := next((more for more in choices if _is_plausible(with_more(more))), None)) is None:
        return
    needed = fewest(extra, lambda kept: _is_plausible(replace(with_more(fewer), suggestion=kept)))
    telling = (t for t in domain if t is ONE or not is_plausible(Claim(query.claim.assumptions, le(t, 1))))
    for more in dict.fromkeys([fewer, tuple(telling)]):
        yield replace(with_more(more), suggestion=needed)


def _with_proof(found: DerivedBound) -> DerivedBound:
    has_value, suffices = found.statements
    if not (defined := search(has_value)):
        return found
    known: list[Theorem] = []
    for formula, hints in found.steps:
        if not (step := search(Claim(suffices.assumptions, formula), known, hints)):
            return found
        known.append(step)
    return replace(found, evidence=(defined, unless_vacuous(suffices, known)))
