"""Finds what the facts and the tagged lemmas say of the terms in a goal."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist, waits_for_means
from pacsym.prover.facts import leaves
from pacsym.prover.objects.core.clauses import Clause, clauses_of, head_of, parts_of
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.objects.core.intake import consequences, reduction
from pacsym.prover.objects.core.lemmas import matched, tagged_matches
from pacsym.prover.objects.core.rewriting import aligned, congruent, forward
from pacsym.prover.state.scope import Scope, split
from pacsym.prover.state.search_state import SearchState
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms
from pacsym.prover.symbolic.matching import Binding, fingerprint
from pacsym.terms.logic import all_of, conjuncts, is_existential
from pacsym.terms.substitution import alpha_normal, fits
from pacsym.terms.tags import ELEMENTARY
from pacsym.terms.term import RELATIONS, Term

_MAX_COMPLETIONS = 9
_MAX_CHOICES = 4
_MAX_NESTING, _MAX_NESTED_GRANTS = 4, 3
_MAX_TERMS = 60
_TIED_BY_ARGUMENTS = ("same", "card", "sum_over", "prod_over")


def leaf(search: SearchState, goal: Term, premises: Iterable[Proof], work: int = 0) -> Proof:
    """By arithmetic, from just these premises. Without `work`, by linear arithmetic."""
    empty: Scope = search.shared.setdefault("empty scope", Scope(search, ()))
    return leaves.conclude(empty, goal, *premises, work=work)


def past_conditions(context: Context, fact: Proof, is_ground: bool) -> Proof | None:
    """The fact without the conditions that are at hand. None if it needs a mean or a `forall` that is not."""
    stages = []
    formula = fact.conclusion
    while formula.op == "implies":
        stages.append(formula.args[0])
        formula = formula.args[1]
    conditions = conjuncts(all_of(stages))
    proofs: dict[Term, Proof] = {}
    kept: list[Term] = []
    for condition in sorted(
        conditions, key=lambda c: (says_means_exist(c), not _is_quantified(c), not is_plain(c))
    ):
        if says_means_exist(condition):
            is_worth_it = says_means_exist(formula) or not context.search.nested_grants
            proof = granted(context, condition) if is_worth_it else context.lookup(condition)
        elif kept or (_is_quantified(condition) and not (is_ground and context.search.nested_conditions < 2)):
            proof = context.lookup(condition) or (None if kept else as_instance(context, condition))

        else:
            proof = context.maybe(
                condition, condition.op == "finite" and context.search.nested_conditions < 2
            )
        if proof is None and (says_means_exist(condition) or _is_quantified(condition)):
            return None
        kept += [] if proof else [condition]
        proofs[condition] = proof or inferences.assume(condition)
    for stage in stages:
        fact = inferences.modus_ponens(
            fact, inferences.linear(stage, *[proofs[part] for part in conjuncts(stage)])
        )
    for condition in reversed(kept):
        fact = inferences.discharge(condition, fact)
    return fact


def granted(context: Context, condition: Term) -> Proof | None:
    """That a mean or a supremum exists. It needs a search of its own, however deep the one that asks."""
    search = context.search
    if search.nested_grants >= _MAX_NESTED_GRANTS:
        return context.lookup(condition)
    outer, search.nested_conditions = search.nested_conditions, 1
    search.nested_grants += 1
    try:
        return context.maybe(condition, 1)
    finally:
        search.nested_conditions = outer
        search.nested_grants -= 1


def as_instance(context: Context, formula: Term) -> Proof | None:
    """A quantified formula may be, as a whole, what a fact says of some values."""
    wanted = alpha_normal(formula)
    found = about(context, formula.args[0] if formula.op == "not" else formula)
    return next((fact for fact in found if alpha_normal(fact.conclusion) is wanted), None)


def _is_quantified(formula: Term) -> bool:
    return formula.op == "forall" or is_existential(formula)


def _choices(context: Context, clause: Clause, variable: Term, sight: Collection[Term]) -> list[Term]:
    """For a variable left open: where the clause's other parts occur, and the newest variables."""
    found = []
    if not variable.is_random:
        for trigger in (trigger for trigger in clause.triggers if variable in trigger.free):
            alike = (term for term in sight if head_of(term) == head_of(trigger))
            found += [
                b[variable]
                for term in alike
                if (b := matched(clause.variables, trigger, term)) and variable in b
            ]
    newest = [
        v for v in reversed(context.variables) if v.type is variable.type and v not in context.facts.rewrites
    ]
    if not variable.type.is_number:
        members = (fact.conclusion.args[0] for fact in context.facts.all if fact.conclusion.op == "in")
        newest += [member for member in members if fits(variable, member)]
    return list(dict.fromkeys(found if found and variable.type.is_number else [*found, *newest]))[
        :_MAX_CHOICES
    ]


def instances(context: Context, clause: Clause, binding: Binding, sight: Collection[Term]) -> Iterator[Proof]:
    """At each likely value of the variables that have none yet, past the conditions that are at hand."""
    choices = [
        [binding[v]] if v in binding else _choices(context, clause, v, sight) for v in clause.variables
    ]
    for values in islice(product(*choices), _MAX_COMPLETIONS):
        key = (clause, values)
        if key not in context.memo and context.search.nested_conditions < _MAX_NESTING:
            context.memo[key] = []
            context.search.spend(0.3 + clause.implication.conclusion.size / 200)
            with suppress(*FAILURES):
                whole = inferences.instantiate(
                    clause.implication, dict(zip(clause.variables, values, strict=True))
                )
                context.memo[key] = _usable(context, whole, not values)
        yield from context.memo.get(key, ())


def _usable(context: Context, fact: Proof, is_ground: bool) -> list[Proof]:
    search = context.search
    search.nested_conditions += 1
    try:
        found = past_conditions(context, forward(fact, reduction(search, fact.conclusion)), is_ground)
        parts = list(split(found)) if found else []
        return [*parts, *[more for part in parts for more in consequences(context, part)]]
    finally:
        search.nested_conditions -= 1


def lemma_facts(search: SearchState, term: Term) -> list[Proof]:
    """By the lemmas that are tagged `known`, still under their conditions."""
    key = ("known", term)
    if key not in search.shared:
        search.shared[key] = []
        for reading, binding in tagged_matches(search, "known", term):
            with suppress(*FAILURES):
                instance = reading.instance(search, binding)
                search.shared[key].append(forward(instance, reduction(search, instance.conclusion)))
    found: list[Proof] = search.shared[key]
    return found


def meanings(search: SearchState, term: Term) -> list[Proof]:
    """What abs, max, indicator and their like are."""
    if term.op == "same" and term.args[0] is term.args[1]:
        return [congruent(term.args[0], term.args[0], ())]
    is_plain = term.op in ELEMENTARY or term.op == "Pr"
    return [part for fact in search.tagged_at("fact", term) for part in split(fact)] if is_plain else []


def about(context: Context, term: Term, sight: Collection[Term] = ()) -> Iterator[Proof]:
    for clause in context.facts.clauses.get(head_of(term), ()):
        for trigger in (trigger for trigger in clause.triggers if head_of(trigger) == head_of(term)):
            if (binding := matched(clause.variables, trigger, term)) is not None:
                yield from instances(context, clause, binding, sight)
    for fact in lemma_facts(context.search, term):
        for clause in context.search.shared.setdefault(fact, None) or _filed(context.search, fact):
            yield from instances(context, clause, {}, sight)


def _filed(search: SearchState, fact: Proof) -> list[Clause]:
    clauses = search.shared[fact] = list(clauses_of(fact))
    return clauses


@lru_cache(maxsize=10_000)
def _marks(formula: Term) -> frozenset[int]:
    """What ties a fact to a goal: its numeric variables, and its largest other parts."""
    parts = [
        p
        for p in parts_of(formula)
        if p.op not in ELEMENTARY and (p.is_formula or p.type.is_number or p.op == "call")
    ]
    numbers = [atom for part in (formula, *parts_of(formula)) for atom in _variables(part)]
    objects = [arg for part in parts if part.op in _TIED_BY_ARGUMENTS for arg in part.outside]
    return frozenset(map(fingerprint, (*parts, *numbers, *objects)))


def _variables(term: Term) -> list[Term]:
    numbers = [term] if term.is_formula and not term.bound else []
    numbers += [arg for arg in term.outside if arg.type.is_number and not arg.parameters]
    return [atom for number in numbers for atom in atoms(number) if atom.op == "var"]


def is_plain(formula: Term) -> bool:
    """Whether it is about variables alone."""
    return not parts_of(formula)


def facts_on(context: Context, formulas: Sequence[Term], rounds: int = 2) -> list[Proof]:
    """The facts without quantifiers that bear on these formulas, and those that bear on them in turn."""
    ground = [
        fact
        for fact in context.facts.all
        if fact.conclusion.op != "forall" and not waits_for_means(fact.conclusion)
    ]
    found = {alpha_normal(fact.conclusion): fact for fact in ground if is_plain(fact.conclusion)}
    sight = dict.fromkeys(part for formula in formulas for part in parts_of(formula))
    marks, new = frozenset().union(*map(_marks, formulas)), list(sight)
    for _ in range(rounds):
        more = [fact for term in new for fact in about(context, term, sight)]
        more += [fact for fact in ground if not marks.isdisjoint(_marks(fact.conclusion))]
        more = [f for f in more if found.setdefault(alpha_normal(f.conclusion), f) is f]
        brought = dict.fromkeys(
            part for fact in more for part in parts_of(fact.conclusion) if part not in sight
        )
        new = list(brought)[: max(_MAX_TERMS - len(sight), 0)]
        sight |= dict.fromkeys(new)
        marks = marks.union(*[_marks(fact.conclusion) for fact in more])
    last = [fact for term in new if term.op in ("card", "if") for fact in about(context, term, sight)]
    return [*found.values(), *last, *alignments(context, sight)]


def alignments(context: Context, terms: Iterable[Term]) -> Iterator[Proof]:
    """That those which differ only by algebra are equal."""
    first: dict[int, Term] = {}
    for term in terms:
        other = first.setdefault(fingerprint(term), term)
        if alpha_normal(other) is not alpha_normal(term) and term.op not in RELATIONS:
            with suppress(*FAILURES):
                yield context.cached(("aligned", term, other), lambda: aligned(context, term, other))  # noqa: B023


def with_meanings(search: SearchState, formulas: Iterable[Term], facts: Sequence[Proof]) -> list[Proof]:
    terms = dict.fromkeys(
        p for formula in (*formulas, *[f.conclusion for f in facts]) for p in parts_of(formula)
    )
    return [*facts, *[fact for term in terms for fact in meanings(search, term)]]
