"""A mean over a draw from D is the expectation at a random variable with that law, and a sample is a family
of independent ones. So the inequalities of Jensen, Markov and Hoeffding need no second statement.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.abstraction import by_abstraction, is_about_chance, is_opaque, numeric_facts
from pacsym.prover.objects.core.clauses import parts_of
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.lookup import instances
from pacsym.prover.objects.core.rewriting import Laws, backward, chained, forward, mentions, result, rewritten
from pacsym.prover.objects.tactics.existence import values_of
from pacsym.prover.objects.tactics.normal_forms import LAWS
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import replace_everywhere
from pacsym.terms.domains import existence_of_means
from pacsym.terms.logic import conjuncts, eq, in_range
from pacsym.terms.objects import has_objects, is_object
from pacsym.terms.substitution import alpha_normal, fresh, function, substitute
from pacsym.terms.term import ONE, RELATIONS, Term, app, subterms, var
from pacsym.terms.types import INT

_DRAWN = ("mean_over", "has_mean_over")
_MAX_FAMILIES = 4


def _as_expectation(context: Context, term: Term) -> Proof | None:
    if term.is_random:
        return None
    values = values_of(term)
    existence = apply(context, "has_mean_over_def", **values)
    if term.op == "has_mean_over":
        return existence
    exists = context.condition(Term("has_mean_over", term.args))
    has_mean = forward(exists, existence)
    law = apply(context, "mean_over_def", exists, has_mean, **values)
    (body,) = result(law).args
    if body.op != "indicator":
        return law
    chance = apply(context, "pr_def", has_mean, A=body.args[0])
    return chained([law, inferences.linear(eq(result(law), app("Pr", body.args[0])), chance)])


_EXPECTATIONS = Laws(
    frozenset(_DRAWN), _as_expectation, frozenset({"forall", "sum", "prod", "maximum", "minimum"}), False
)


def _summands(term: Term, sample: Term) -> Iterator[tuple[Term, Term]]:
    """The parts that read one member of the sample, each with its index: whole summands, and their atoms."""
    reads = {part for part in subterms(term) if part.op == "apply" and part.args[0] is sample}
    if len(reads) == 1 and (read := next(iter(reads))).free <= term.free and not is_object(term):
        yield app("indicator", term) if term.is_formula else term, read.args[1]
        inside = [p for p in parts_of(term) if sample in p.free and p.type.is_number and is_opaque(p)]
        yield from ((part, read.args[1]) for part in inside[-2:])
    elif reads and not is_opaque(term):
        guarded = term.op == "forall" and term.args[1].op == "implies"
        for part in term.args[1].args[1:] if guarded else (*term.inside, *term.outside):
            yield from _summands(part, sample)


def _of_sample(context: Context, mean: Term) -> Iterator[Proof]:
    """Functions of its members are independent, and each has the moments that it has at one draw."""
    (sample,), (law,) = mean.bound, mean.outside
    D, size = law.args
    i = fresh(var("i", INT), mean, *context.variables)
    inner = context.opening(i, in_range(i, ONE, size), mean)
    z = fresh(var("z", D.type.value.parts[0]), mean, *inner.variables)
    assert inner.opened
    templates: dict[Term, None] = {}
    for part, index in _summands(mean.inside[0], sample):
        template = replace_everywhere(part, {app("apply", sample, index): z})
        template = (
            substitute(template, {index: inner.opened})
            if index.op == "var" and index not in mean.free
            else template
        )
        if template.free <= {*inner.variables, z}:
            templates[template] = None
    for template in list(templates)[:_MAX_FAMILIES]:
        with suppress(*FAILURES):
            yield apply(context, "iid_independent", f=function((inner.opened, z), template), D=D, m=size)
        for body in (template, template**2)[: 1 + (template.op != "indicator")]:
            member = substitute(body, {z: app("apply", sample, inner.opened)})
            with suppress(*FAILURES):
                exists = inner.condition(app("has_mean_over", sample, member, law))
                yield inner.closed(exists)
                yield from map(
                    inner.closed,
                    filter(None, [rewritten(inner, app("mean_over", sample, member, law), LAWS)]),
                )


def _outermost(formulas: Sequence[Term]) -> Iterator[Term]:
    """The means that no binder over objects covers."""
    for formula in formulas:
        for part in parts_of(formula):
            if part.op in _DRAWN and not part.is_random:
                yield part
            elif part.bound and not is_opaque(part):
                yield from _outermost(part.inside)


def _grants(context: Context, formulas: Sequence[Term], laws: Sequence[Term]) -> Iterator[Proof]:
    """That the means in the formulas exist, and the others over their distributions that are known to."""
    for need in (need for formula in formulas for need in conjuncts(existence_of_means(formula))):
        if any(_outermost([need])):
            yield from filter(None, [context.maybe(need, 1)])
    for fact in context.facts.all:
        if says_means_exist(fact.conclusion) and any(
            mean.outside[0] in laws for mean in _outermost([fact.conclusion])
        ):
            yield fact
    for clause in context.facts.clauses.get("has_mean_over", ()):
        if clause.proof.conclusion.op == "has_mean_over" and clause.proof.conclusion.outside[0] in laws:
            yield from (
                fact for fact in instances(context, clause, {}, ()) if fact.conclusion.op == "has_mean_over"
            )


def _as_expectations(context: Context, goal: Term, depth: int) -> Proof:
    plain, known = context.hinting(()), set(context.variables)
    facts = [
        f
        for f in numeric_facts(plain, [goal])
        if has_objects(f.conclusion) and any(_outermost([f.conclusion]))
    ]
    formulas = [goal, *[fact.conclusion for fact in facts]]
    means = list(dict.fromkeys(map(alpha_normal, _outermost(formulas))))
    for mean in (mean for mean in means if mean.outside[0].op == "iid" and mean.free <= known):
        if mean.op == "mean_over" or any(part.bound for part in parts_of(mean.inside[0])):
            facts += _of_sample(plain, mean)
    laws = [
        law
        for mean in means
        for law in (mean.outside[0], *mean.outside[0].args[:1])
        if law.type.name == "distribution"
    ]
    laws = [law for law in dict.fromkeys(laws) if law.free <= known]
    facts += _grants(plain, [goal, *[fact.conclusion for fact in facts]], laws)
    equation = rewritten(plain, goal, _EXPECTATIONS)
    if equation is None:
        raise Stuck
    facts = [forward(fact, rewritten(plain, fact.conclusion, _EXPECTATIONS)) for fact in facts]
    formulas = [result(equation), *[fact.conclusion for fact in facts]]
    inside = dict.fromkeys(
        p for p in subterms(*formulas) if p.op == "mean_over" and p.free <= known and not p.is_random
    )
    for mean in inside:
        facts += filter(None, [rewritten(plain, mean, _EXPECTATIONS)])
        facts += [
            forward(f, rewritten(plain, f.conclusion, _EXPECTATIONS)) for f in _grants(plain, [mean], ())
        ]
    inner = context.knowing([apply(plain, "variate_def", D=law) for law in laws])
    more = numeric_facts(inner.hinting(()), [result(equation), *[fact.conclusion for fact in facts]])
    facts += [fact for fact in more if not any(_outermost([fact.conclusion]))]
    return backward(equation, by_abstraction(inner, result(equation), facts, depth))


@OBJECTS.register(*RELATIONS, cost=74, depths=range(2, 100), when=lambda goal: mentions(goal, _DRAWN))
def by_random_variables(context: Context, goal: Term, depth: int) -> Proof:
    return _as_expectations(context, goal, depth)


@OBJECTS.register(*RELATIONS, cost=13, depths=DEEP, when=lambda goal: mentions(goal, _DRAWN))
def by_hint_on_chance(context: Context, goal: Term, depth: int) -> Proof:
    if not any(is_about_chance(context, hint) for hint in context.hints):
        raise Stuck
    return _as_expectations(context, goal, depth)


@OBJECTS.register("has_mean_over", cost=74, depths=DEEP)
def by_mean_of_variable(context: Context, goal: Term, depth: int) -> Proof:
    return _as_expectations(context, goal, depth)
