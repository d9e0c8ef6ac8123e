"""Looks for a certificate of a claim, ever deeper, within a budget of work."""

from __future__ import annotations

import pkgutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import import_module

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.statements import defined_and_true, given_by, hypotheses, means_exist, obligation
from pacsym.prover import conditional_facts, contradiction
from pacsym.prover.deepening import MAX_DEPTH, Deepening
from pacsym.prover.facts import leaves
from pacsym.prover.goals import by_stages, first, prove
from pacsym.prover.hints import AsWritten, LemmaHints
from pacsym.prover.objects.claims import ObjectProver
from pacsym.prover.state.registry import ON_VECTORS, WRITTEN
from pacsym.prover.state.scope import Scope, is_unsampled, negation
from pacsym.prover.state.search_state import OutOfWork, Pause, SearchState, Stuck
from pacsym.prover.state.trace import Trace, Tracer
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, takes_a_mean
from pacsym.terms.claim import Claim, Hint, Induction, UseLemma
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import all_of, conjuncts, surely
from pacsym.terms.objects import has_objects, is_about_objects
from pacsym.terms.operators import has_definition
from pacsym.terms.shapes import has_matrices
from pacsym.terms.substitution import SubstitutionError, alpha_normal
from pacsym.terms.term import FALSE, RELATIONS, Term, free_variables, subterms

WORK = 6_000
_WORK_FOR_CONTRADICTION = 500
_WORK_FOR_CONTRADICTION_IN_FAMILIES = 80  # where no sample could have satisfied the assumptions anyway
_WORK_FOR_CONTRADICTION_IN_MOMENTS = 200


@cache
def _load_tactics(package: str) -> None:
    """A tactic registers itself when its file is imported, so a new file needs no mention anywhere."""
    for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
        if module.name != ON_VECTORS:
            (_load_tactics if module.ispkg else import_module)(module.name)


_load_tactics(__package__)


@dataclass(frozen=True)
class Attempt:
    proof: Proof | None
    stuck_on: Term | None = None
    missing: Collection[str] = ()  # the lemmas that a tactic wanted and was not given
    trace: Trace | None = None


def find_proof(
    claim: Claim,
    lemmas: Mapping[str, Claim],
    known: Sequence[Term] = (),
    hints: Sequence[Hint] = (),
    effort: float = 1.0,
    trace: bool = False,
    pauses: Sequence[Pause] = (),
) -> Attempt:
    """The same arguments always give the same certificate. It proves nothing until the kernel accepts it."""
    search = SearchState(lemmas, WORK * effort, (core(claim.goal),))
    search.pauses += pauses
    search.tracer = Tracer(search) if trace else None
    named = [lemmas[hint.name] for hint in hints if isinstance(hint, UseLemma) and hint.name in lemmas]
    formulas = [*known, *[part for each in (claim, *named) for part in (*each.assumptions, each.goal)]]
    search.is_on_vectors = any(map(_needs_vector_tactics, formulas))
    if search.is_on_vectors:
        _load_tactics(ON_VECTORS)
    on_objects = any(map(is_about_objects, (claim, *named))) or any(map(has_objects, known))
    prover, proof = (ObjectProver if on_objects else _ClaimProver)(claim, search, known, hints), None
    with suppress(Stuck, OutOfWork, TooLarge, SubstitutionError, RecursionError):
        proof = leaves.trim(prover.run(), search.untrimmed)
    search.shared.clear()
    search.solvers.clear()  # z3's contexts are large, and the collector of cycles would come too late
    tried = search.tracer.finish(bool(proof)) if search.tracer else None
    return Attempt(proof, None if proof else prover.current, search.missing, tried)


def _needs_vector_tactics(formula: Term) -> bool:
    """They also open the definition of independence, which is for values of any type."""
    term = core(formula)
    return has_matrices(term) or any(part.is_formula and has_definition(part) for part in subterms(term))


def find_contradiction_in(proof: Proof, assumptions: tuple[Term, ...]) -> Proof | None:
    """A proof that the assumptions clash, from the steps of a proof that was drawn from them."""
    search = SearchState({}, _WORK_FOR_CONTRADICTION, ())
    with suppress(Stuck, OutOfWork, TooLarge):
        clash = contradiction.within(Scope(search, ()), proof, hypotheses(Claim(assumptions, FALSE)))
        return leaves.trim(clash, search.untrimmed)
    return None


def with_means_proved(
    claim: Claim, proof: Proof, lemmas: Mapping[str, Claim], known: Sequence[Term]
) -> Proof:
    """Proves what the proof took from known steps whose means the claim does not grant, where it can."""
    prover = _ClaimProver(claim, SearchState(lemmas, WORK, (core(claim.goal),)), known, ())
    given = [*hypotheses(claim), *[part for step in known for part in given_by(step, claim)]]
    taken = inferences.hypotheses_of_each(proof)[proof].difference(map(alpha_normal, given))
    offered = dict.fromkeys(part for step in known for part in (*defined_and_true(step), *means_exist(step)))
    with suppress(Stuck, OutOfWork, TooLarge, SubstitutionError, RecursionError):
        for formula in (formula for formula in offered if alpha_normal(formula) in taken):
            stated = (fact for fact in prover.released if fact.conclusion is formula)
            fact = next(stated, None) or prover.side_condition(formula)
            proof = inferences.modus_ponens(inferences.discharge(formula, proof), fact)
    return leaves.trim(proof, prover.search.untrimmed)


class _ClaimProver(Deepening):
    def __init__(
        self, claim: Claim, search: SearchState, known: Sequence[Term], hints: Sequence[Hint]
    ) -> None:
        self.claim, self.search, self.known = claim, search, known
        self.lemma_hints = LemmaHints(search, hints, claim, known)
        self.methods = [hint for hint in hints if not isinstance(hint, UseLemma)]
        self.current = claim.goal
        self.parts_proved: list[Proof] = []
        self.ready, self.waiting = self.given(claim.assumptions, known)
        self.empty = Scope(search, free_variables(*claim.assumptions, claim.goal, *known))

    def given(self, assumptions: Sequence[Term], known: Sequence[Term]) -> tuple[list[Proof], list[Proof]]:
        """The facts that can be used at once, and those that wait for a mean."""
        steps = [part for step in known for part in given_by(step, self.claim)]
        return conditional_facts.sort_out([*hypotheses(Claim(tuple(assumptions), self.claim.goal)), *steps])

    def scope_with(
        self, assumptions: Sequence[Term], known: Sequence[Term], more: Sequence[Proof] = ()
    ) -> Scope:
        # That an earlier step's sums and powers have values is seldom of use, and would be tried everywhere.
        domains = [part for step in known for part in conjuncts(definedness(core(step)))]
        noise = {part for part in domains if part.op in ("forall", "or")}
        noise -= {fact.conclusion for fact in self.given(assumptions, ())[0]}
        noise -= {part for step in known for part in conjuncts(core(step))}
        facts = [fact for fact in (*self.given(assumptions, known)[0], *more) if fact.conclusion not in noise]
        scope = self.empty.knowing(facts, mark="root")
        written = [surely(part) for assumption in assumptions for part in conjuncts(core(assumption))]
        written += [part for formula in (*assumptions, self.claim.goal) for part in means_exist(formula)]
        scope.assumed = tuple(map(inferences.assume, dict.fromkeys(written)))
        return scope

    @cached_property
    def released(self) -> list[Proof]:
        if not self.waiting:
            return []
        return conditional_facts.released(self.scope_with(self.claim.assumptions, self.known), self.waiting)

    @cached_property
    def plain_root(self) -> Scope:
        return self.scope_with(self.claim.assumptions, ())

    @cached_property
    def full_root(self) -> Scope:
        return self.scope_with(self.claim.assumptions, self.known, self.released)

    def scopes(self) -> Iterator[Scope]:
        """Earlier steps may be needed, or may be noise: first without them, then with them."""
        for full in (True, False) if self.is_foretold else (False, True):
            if full and not (self.known or self.released):
                continue
            scope = self.full_root if full else self.plain_root
            for proof in self.parts_proved:
                scope = scope.knowing([proof])
            yield scope

    @cached_property
    def is_foretold(self) -> bool:
        """Whether the facts that wait for a mean speak of each mean and probability in the goal."""
        ours = {atom for atom in atoms(core(self.claim.goal)) if takes_a_mean(atom)}
        return bool(ours) and ours <= {atom for fact in self.waiting for atom in atoms(fact.conclusion)}

    def directly(self, direct: AsWritten, part: Term) -> Proof | None:
        proof = direct.prove(part, self.quick_condition)
        spoken_of = {atom for fact in (*self.ready, *self.waiting) for atom in atoms(fact.conclusion)}
        if proof is None and self.waiting and (self.is_foretold or spoken_of.issuperset(atoms(part))):
            direct.state(*self.released)
            return direct.prove(part, self.quick_condition)
        return proof

    def run(self) -> Proof:
        goal = obligation(self.claim)
        if goal is FALSE:
            return self.contradiction()
        written = [surely(part) for part in conjuncts(core(self.claim.goal))]
        direct = AsWritten(self.search, self.empty.variables, self.ready)
        for part in () if self.methods else written:
            direct.apply(self.lemma_hints, part, lambda condition: self.at_once(condition, 0))
        proofs: list[Proof] = []
        for part in conjuncts(goal):
            self.current = part
            if part in written and any(isinstance(method, Induction) for method in self.methods):
                # The parts of a chain may need one another as induction hypotheses.
                proofs.append(self.deepening(all_of(written), self.methods))
                break
            if part in written:
                proofs.append(self.directly(direct, part) or self.deepening(part, self.methods))
            else:
                proofs.append(direct.lookup(part) or self.side_condition(part))
            if (part in written or part.op not in ("or", "forall")) and not self.is_evident(proofs[-1]):
                self.parts_proved.append(proofs[-1])
        return inferences.linear(goal, *proofs)

    @staticmethod
    def is_evident(proof: Proof) -> bool:
        """Whether the scope would find the fact again at once."""
        is_linear = proof.rule == "arithmetic" and proof.name == "linear"
        return (is_linear and proof.conclusion.op in RELATIONS) or proof.rule == "evaluate"

    def at_once(self, goal: Term, depth: int) -> Proof:
        return first(partial(prove, scope, goal, depth) for scope in self.scopes())

    def quick_condition(self, goal: Term) -> Proof:
        with suppress(Stuck, TooLarge):
            return self.at_once(goal, 0)
        return first(partial(by_stages, scope, goal, 0, WRITTEN) for scope in self.scopes())

    def side_condition(self, goal: Term) -> Proof:
        """The hints are meant for the step itself, so they come last."""
        with suppress(Stuck, TooLarge):
            return self.quick_condition(goal)
        return first([partial(self.at_once, goal, 1), partial(self.deepening, goal, ())])

    def contradiction(self) -> Proof:
        """Prove falsehood outright, or the opposite of one assumption from the others."""
        links = [part for assumption in self.claim.assumptions for part in conjuncts(assumption)]
        blind = any(is_unsampled(core(link)) for link in links)
        chance = any(part.op in ("E", "Pr") for part in subterms(*map(core, links)))
        limit = _WORK_FOR_CONTRADICTION_IN_FAMILIES if blind else _WORK_FOR_CONTRADICTION
        self.search.work = min(self.search.work, _WORK_FOR_CONTRADICTION_IN_MOMENTS if chance else limit)
        scope = self.scope_with(self.claim.assumptions, self.known)
        members = contradiction.first_members(scope) if chance else []
        if chance:
            scope = scope.knowing(members)
            with suppress(Stuck, TooLarge):
                return contradiction.by_moments(scope)
        for depth in range(MAX_DEPTH - 1):
            with suppress(Stuck, TooLarge):
                return prove(scope, FALSE, depth)
            for link in reversed(links):
                if core(link).op in RELATIONS and not link.is_random:
                    others = self.scope_with([other for other in links if other is not link], ())
                    others = others.knowing(map(inferences.assume, means_exist(link)))
                    others = others.knowing(map(inferences.assume, defined_and_true(link)[:-1]))
                    with suppress(Stuck, TooLarge):
                        opposite = prove(others, negation(core(link)), depth)
                        return inferences.linear(FALSE, opposite, inferences.assume(core(link)))
            for member in members:
                if member.conclusion.op in RELATIONS and not member.conclusion.is_random:
                    others = self.plain_root.knowing([other for other in members if other is not member])
                    with suppress(Stuck, TooLarge):
                        opposite = prove(others, negation(member.conclusion), depth)
                        return inferences.linear(FALSE, opposite, member)
        raise Stuck
