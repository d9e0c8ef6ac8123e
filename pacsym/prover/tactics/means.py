"""That a random variable has a mean, and that a family is independent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import atom_facts, instances
from pacsym.prover.facts.normal import opened, simplified
from pacsym.prover.facts.ranges import stated_thresholds, thresholds
from pacsym.prover.goals import apply_lemma
from pacsym.prover.rewrites.expectations import first_term, random_factor
from pacsym.prover.rewrites.sums import summand
from pacsym.prover.state.registry import PREDICATE
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    atoms,
    nested_atoms,
    replace,
    replace_everywhere,
    summands,
    tidy,
    total,
)
from pacsym.prover.tactics.magnitudes import by_bound, by_squares, known_means
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, Term, app, var

_MAX_CORNERS = 4
_WORK_FOR_A_BOUND = 80


@PREDICATE.register("has_mean")
def prove_has_mean(scope: Scope, formula: Term, depth: int) -> Proof:
    (body,) = formula.args
    scope = scope.steady
    if not body.is_random:
        return scope.search.lemma("mean_of_constant", c=body)
    if body.op == "indicator":
        return scope.search.lemma("mean_of_indicator", A=body.args[0])
    for fact in known_means(scope, body):
        if alpha_normal(fact.conclusion) is alpha_normal(formula):
            return fact
    for reason in (by_bound, by_squares):
        with suppress(Stuck, TooLarge):
            return reason(scope, body)
    for name, left, values in _reasons(scope, body, depth):
        with suppress(Stuck, TooLarge):
            if name != "mean_between":
                return apply_lemma(scope, name, left, **values)
            # A bound is a guess, and most guesses are wrong.
            with scope.search.at_most(_WORK_FOR_A_BOUND * (1 + depth) ** 2):
                return apply_lemma(scope, name, left, **values)
    raise Stuck


def _known(scope: Scope, body: Term) -> list[Term]:
    """The random variables that are known to have a mean."""
    found = [fact.conclusion for fact in (*scope.facts, *known_means(scope, body))]
    for fact in instances.quantified_facts(scope):
        rule = instances.rule_of_fact(fact.conclusion)
        if rule.conclusion.op == "has_mean" and len(rule.variables) == 1:
            for index in instances.indices_in_sight(scope, body)[:3]:
                with suppress(Stuck):
                    instance = instances.instance_of_fact(fact, [index])
                    found.append(instances.rule_of_fact(instance.conclusion).conclusion)
    return [f.args[0] for f in dict.fromkeys(found) if f.op == "has_mean" and f.args[0] is not body]


def _reasons(scope: Scope, body: Term, depth: int) -> Iterator[tuple[str, int, dict[str, Term]]]:
    if body.op == "call" and any(instances.instances_at(scope, app("has_mean", body))):
        return  # A quantified fact says it; the caller will find that.
    if body.op in ("+", "-"):
        sign = ONE if body.op == "+" else -ONE
        yield "mean_of_parts", 0, {"Z": body, "c": sign, "X": body.args[1], "Y": body.args[0]}
    normal = simplified(scope, body)
    if normal.is_random and (parts := first_term(normal)):
        yield "mean_of_parts", 0, {"Z": body, **dict(zip("cXY", parts, strict=True))}
    elif alpha_normal(normal) is not alpha_normal(body):
        yield "mean_between", 0, {"X": normal, "Y": body, "Z": normal}
    atom = as_atom(body)
    if atom is not None and atom.op == "sum":
        yield "mean_of_sum", 0, {"X": summand(atom), "a": atom.args[2], "b": atom.args[3]}
    for inner in atoms(body) if body is normal and atom is None and len(summands(body)) == 1 else ():
        if inner.op == "sum" and inner.is_random:
            i, (term,) = opened(scope, [inner])
            spread = app("sum", i, tidy(body / inner) * term, *inner.args[2:])
            values = {"W": body, "X": summand(spread), "a": inner.args[2], "b": inner.args[3]}
            yield "mean_of_sum_like", 0, values
    for cap in body.args if body.op in ("min", "max") else ():
        if not cap.is_random:
            size = app("abs", cap)
            yield "mean_between", 0, {"X": -size, "Y": body, "Z": size}
    if body.op in ("abs", "min", "max"):
        yield f"mean_of_{body.op}", 0, dict(zip("XY", body.args, strict=False))
    if body.op in ("+", "-", "sum") and not depth:
        return
    known = _known(scope, body)
    for other in known:  # The body may be one of its terms.
        for piece in summands(simplified(scope, other)):
            scale, random = random_factor(piece)
            if random is normal:
                rest = tidy(normal - simplified(scope, other) / scale)
                yield "mean_of_parts", 0, {"Z": body, "c": 1 / scale, "X": other, "Y": rest}
    for size in _dominators(scope, normal, known):
        yield "mean_between", min(depth + 1, 2), {"X": -size, "Y": body, "Z": size}


def _dominators(scope: Scope, body: Term, known: list[Term]) -> Iterator[Term]:
    """Its values at the corners of its ranges; or the size of its limits, or of variables with a mean."""
    unknowns = [
        atom for atom in nested_atoms(body) if atom.is_random and atom.op in ("var", "call", "indicator")
    ]
    ends = []
    for atom in unknowns:
        facts = [fact.conclusion for fact in atom_facts.about(scope, [atom], 0)]
        ends.append(
            [end for end in (*stated_thresholds(scope, atom), *thresholds(facts, atom)) if not end.is_random]
        )
    corners = []
    for corner in islice(product(*ends), 4 * _MAX_CORNERS):
        value = body
        for atom, end in zip(unknowns, corner, strict=True):
            value = replace(value, atom, end)
        corners.append(app("abs", simplified(scope, value)))
    if corners and not any(corner.is_random for corner in corners):
        yield total(dict.fromkeys(corners))
    limits = stated_thresholds(scope, body) if body in unknowns else []
    if any(limit.is_random for limit in limits):
        yield total(app("abs", limit) for limit in limits)
    related = [other for other in known if not other.free.isdisjoint(body.free)]
    if related and body.op != "abs":
        yield total([ONE, *[app("abs", other) for other in related[:3]]])


@PREDICATE.register("independent")
def prove_independent(scope: Scope, formula: Term, _: int) -> Proof:
    """Each is a function of the matching member of an independent family."""
    for fact in scope.facts:
        family = fact.conclusion
        if family.op == "independent" and family.args[2:] == formula.args[2:]:
            i, (member, image) = opened(scope, [family, formula])
            y = scope.unused(var("%y"))
            rule = replace_everywhere(image, {member: y})
            if not rule.is_random:
                values = {"X": summand(family), "f": function((i, y), rule)}
                values |= {"a": family.args[2], "b": family.args[3]}
                return inferences.linear(formula, apply_lemma(scope, "independent_images", 0, fact, **values))
    raise Stuck
