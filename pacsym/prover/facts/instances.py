"""Instances of lemmas and of quantified facts, chosen by matching their terms against the goal's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.statements import statement
from pacsym.prover.facts.normal import normal_fact
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import as_atom, relations
from pacsym.prover.symbolic.matching import Binding, Matcher, as_function
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import SubstitutionError, alpha_normal, fits, substitute
from pacsym.terms.tags import ELEMENTARY
from pacsym.terms.term import BINDERS, CONNECTIVES, RELATIONS, TRUE, Term, app, subterms, var
from pacsym.terms.types import RANDOM, REAL

_NO_TRIGGER = frozenset({"var", "num", "+", "-", "*", "/", "neg", "surely", *CONNECTIVES, *RELATIONS})
_INDISTINCT = _NO_TRIGGER | {*ELEMENTARY, "^", "forall", "has_mean"}
_MAX_INSTANCES = 6
_MAX_NESTING = 2
_WORK_FOR_AN_INSTANCE = 40


def is_distinctive(term: Term) -> bool:
    """Whether normal forms leave it recognisable, so that it can call up a lemma."""
    return term.op not in _INDISTINCT


@dataclass(frozen=True)
class Rule:
    """A lemma or a quantified fact, with its variables renamed apart from those of any goal."""

    variables: tuple[Term, ...]
    conditions: tuple[Term, ...]
    conclusion: Term
    originals: tuple[Term, ...]

    @cached_property
    def triggers(self) -> tuple[Term, ...]:
        """The parts worth matching, largest first."""
        found = self._open_parts(self.conclusion)
        if not any(is_distinctive(part) for part in found):
            found += [part for part in self._open_parts(*self.conditions) if part.op == "call"]
        return tuple(sorted(found, key=lambda part: -part.size))

    def _open_parts(self, *formulas: Term) -> list[Term]:
        parts = subterms(*formulas, under_binders=False)
        return [p for p in parts if p.op not in _NO_TRIGGER and not p.free.isdisjoint(self.variables)]

    def values_of(self, binding: Binding) -> Binding:
        """The same values, for the variables under their original names."""
        return {original: binding[v] for v, original in zip(self.variables, self.originals, strict=True)}


@lru_cache(maxsize=2_000)
def rule_of_lemma(lemma: Claim) -> Rule:
    originals = tuple(lemma.variables)
    renamed = tuple(var(f"?{n}", v.type) for n, v in enumerate(originals))
    values = dict(zip(originals, map(as_function, renamed), strict=True))
    conditions = [substitute(part, values) for a in lemma.assumptions for part in conjuncts(core(a))]
    return Rule(renamed, tuple(conditions), substitute(core(lemma.goal), values), originals)


@lru_cache(maxsize=2_000)
def rule_of_fact(formula: Term) -> Rule:
    variables: list[Term] = []
    originals, conditions = [], []
    while formula.op in ("forall", "implies", "surely"):
        if formula.op == "forall":
            originals.append(formula.args[0])
            variables.append(var(f"?{len(variables)}", formula.args[0].type))
            formula = substitute(formula.args[1], {formula.args[0]: variables[-1]})
        else:
            conditions += conjuncts(formula.args[0]) if formula.op == "implies" else []
            formula = formula.args[-1]
    return Rule(tuple(variables), tuple(conditions), formula, tuple(originals))


def instance_of_fact(fact: Proof, values: Sequence[Term]) -> Proof:
    """The quantified fact at these values, still under its conditions."""
    remaining, conditions = list(values), []
    try:
        while remaining or fact.conclusion.op in ("implies", "surely"):
            if fact.conclusion.op == "forall":
                fact = inferences.specialize(fact, remaining.pop(0))
            elif fact.conclusion.op == "surely":
                fact = inferences.this_outcome(fact)
            else:
                conditions.append(fact.conclusion.args[0])
                fact = inferences.modus_ponens(fact, inferences.assume(conditions[-1]))
    except SubstitutionError as error:
        raise Stuck from error
    for condition in reversed(conditions):
        fact = inferences.discharge(condition, fact)
    return fact


def unconditional(fact: Proof, prove: Callable[[Term], Proof]) -> Proof:
    """An instance of a quantified fact, past all its conditions."""
    while fact.conclusion.op == "implies":
        fact = inferences.detach(fact, prove)
    return fact


def quantified_facts(scope: Scope) -> list[Proof]:
    return [fact for fact in scope.facts if _quantifies(fact.conclusion)]


def _quantifies(formula: Term) -> bool:
    return formula.op == "forall" or (formula.op == "implies" and _quantifies(formula.args[1]))


def _completions(scope: Scope, rule: Rule, binding: Binding) -> Iterator[list[Term]]:
    """Values for all the variables: those that matching left open take the scope's own."""
    choices = [
        [binding[v]] if v in binding else _stand_ins(scope, original)
        for v, original in zip(rule.variables, rule.originals, strict=True)
    ]
    return map(list, islice(product(*choices), _MAX_INSTANCES))


def _stand_ins(scope: Scope, variable: Term) -> list[Term]:
    sorts = (REAL, RANDOM) if variable.type.result is REAL else (variable.type.result,)
    alike = [v for v in reversed(scope.variables) if v.type in sorts]
    return sorted(alike, key=lambda v: v.name.rstrip("'") != variable.name.rstrip("'"))[:3]


def _only_variables_call_up(scope: Scope, rule: Rule, variable: Term) -> bool:
    """A fact is tried at the newest variables if it has no atom that would be recognised in normal form."""
    distinctive = [trigger for trigger in rule.triggers if is_distinctive(trigger)]
    spread = any(trigger.op == "E" and not as_atom(trigger.args[0]) for trigger in distinctive)
    if len(rule.variables) != 1 or (distinctive and not spread):
        return False
    return variable in _stand_ins(scope, rule.variables[0])[:2]


def instances_at(scope: Scope, target: Term) -> Iterator[Proof]:
    """The instances of the scope's quantified facts that mention the target."""
    for fact in quantified_facts(scope):
        rule = rule_of_fact(fact.conclusion)
        seen = []
        if target.op == "var" and _only_variables_call_up(scope, rule, target):
            with suppress(Stuck):
                yield instance_of_fact(fact, [target])
        for trigger in rule.triggers:
            binding = Matcher(rule.variables).match(trigger, target, {}) if trigger.op == target.op else None
            for values in _completions(scope, rule, binding) if binding else ():
                if values not in seen:
                    seen.append(values)
                    scope.search.spend(0.3)
                    with suppress(Stuck):
                        yield instance_of_fact(fact, values)


def triggered_by(scope: Scope, atom: Term) -> list[Proof]:
    """Normalising an instance may call up others, for ever with a recurrence, so nesting is bounded."""
    search, found = scope.search, []
    if search.nested_instances < _MAX_NESTING:
        search.nested_instances += 1
        try:
            for instance in instances_at(scope, atom):
                if atom.is_formula or any(relations(rule_of_fact(instance.conclusion).conclusion)):
                    with suppress(Stuck, TooLarge), search.at_most(_WORK_FOR_AN_INSTANCE):
                        found.append(normal_fact(scope, instance))
        finally:
            search.nested_instances -= 1
    return found


def indices_in_sight(scope: Scope, term: Term) -> list[Term]:
    """Integers at which a fact on a family may be wanted: variables, arguments, best indices."""
    written = [term, *scope.search.written, *[fact.conclusion for fact in scope.facts[-12:]]]
    parts = [part for part in subterms(*written) if part.free <= set(scope.variables)]
    found = [p for p in parts if p.op == "argmin"]
    found += [
        app("argmin", p.args[0], p.args[1] if p.op == "minimum" else -p.args[1], *p.args[2:])
        for p in parts
        if p.op in ("minimum", "maximum")
    ]
    found += [arg for p in parts if p.op == "call" for arg in p.args[1:] if arg.is_integer]
    variables = [v for v in reversed(scope.variables) if v.is_integer and not v.parameters]
    return list(dict.fromkeys(map(alpha_normal, [*variables[:1], *found, *variables])))[:_MAX_INSTANCES]


def ends_in(conditions: Sequence[Term], variable: Term) -> list[Term]:
    """The ends of the range that the conditions give the variable."""
    return [side for c in conditions if c.op == "<=" for side in c.args if variable not in side.free]


def blind_instances(scope: Scope, goal: Term) -> Iterator[Proof]:
    """For facts that no atom calls up: instances at the variables, indices and ends in sight."""
    indices = indices_in_sight(scope, goal)
    for fact in quantified_facts(scope):
        rule = rule_of_fact(fact.conclusion)
        for values in _completions(scope, rule, {}):
            with suppress(Stuck):
                yield instance_of_fact(fact, values)
        if len(rule.variables) == 1:
            for value in (*indices, *ends_in(rule.conditions, rule.variables[0])):
                with suppress(Stuck):
                    yield instance_of_fact(fact, [value])


def _is_specific(trigger: Term) -> bool:
    """A sum of unknown functions matches any sum, so it says nothing of the lemma's relevance."""
    generic = trigger.op == "call" or (trigger.op in BINDERS and any(v.parameters for v in trigger.free))
    return is_distinctive(trigger) and not generic


def _bindings(rule: Rule, goal: Term, targets: Sequence[Term], library: bool) -> Iterator[Binding]:
    conclusions = conjuncts(rule.conclusion)
    pairs = [(conclusion, goal) for conclusion in conclusions]
    if goal.op in RELATIONS:
        pairs += [(Term(goal.op, c.args), goal) for c in conclusions if c.op in RELATIONS and c.op != goal.op]
        sides = [side for c in conclusions if c.op in RELATIONS for side in c.args]
        pairs += [
            (side, other)
            for side, other in product(sides, goal.args)
            if side.op == other.op
            and side.size > 4
            and (not library or any(is_distinctive(part) for part in subterms(side)))
        ]
    triggers = [trigger for trigger in rule.triggers if _is_specific(trigger)]
    pairs += [(trigger, target) for trigger in triggers for target in targets if trigger.op == target.op]
    found = (Matcher(rule.variables).match(pattern, target, {}) for pattern, target in pairs)
    return (binding for binding in found if binding is not None)


def _extended(scope: Scope, rule: Rule, binding: Binding, targets: Sequence[Term]) -> Binding:
    """Fill in more variables from the other triggers, then from conditions that match stated facts."""
    matcher = Matcher(rule.variables)
    stated = [*reversed(scope.stated)]
    conditions = sorted(rule.conditions, key=lambda condition: -condition.size)
    searches = [(trigger, targets) for trigger in rule.triggers]
    searches += [(c, stated) for c in conditions if c.size > 3]
    for pattern, candidates in searches:
        if any(v not in binding for v in pattern.free.intersection(rule.variables)):
            found = (matcher.match(pattern, c, binding) for c in candidates if c.op == pattern.op)
            binding = next(filter(None, found), binding)
    return binding


def _by_name(scope: Scope, rule: Rule, binding: Binding) -> Binding:
    named = {v.name: as_function(scope.aliases[0].get(v, v)) for v in scope.variables}
    pairs = zip(rule.variables, rule.originals, strict=True)
    return {v: named[o.name] for v, o in pairs if o.name in named and fits(v, named[o.name])} | binding


def lemma_instances(scope: Scope, key: str, goal: Term) -> list[Proof]:
    """Instances of a lemma that no hint names, with their conditions. Only exact matches count."""
    lemma = scope.search.lemmas[key]
    rule = rule_of_lemma(lemma)
    targets = [t for t in subterms(goal, under_binders=False) if t.op not in _NO_TRIGGER][::-1]
    found: dict[Term, Proof] = {}
    for binding in _bindings(rule, goal, targets, key.startswith(LIBRARY_PREFIX)):
        scope.search.spend(0.3)
        matched = _by_name(scope, rule, _extended(scope, rule, binding, targets))
        for complete in (matched, _by_name(scope, rule, binding)):
            if len(complete) == len(rule.variables):
                with suppress(Stuck):
                    instance = scope.search.instance(key, rule.values_of(complete))
                    if scope.plausible(condition_of(lemma, instance)):
                        found.setdefault(instance.conclusion, instance)
        if len(found) >= 3:
            break
    return list(found.values())


def condition_of(lemma: Claim, instance: Proof) -> Term:
    """What must be proved before the instance can be used."""
    has_conditions = statement(lemma).op == "implies"
    return instance.conclusion.args[0] if has_conditions else TRUE
