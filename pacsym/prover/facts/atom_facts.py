"""Lemma instances that tell a leaf what its atoms are. `detail` 0 defines them; 1 relates them in pairs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations

import numpy as np

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.numeric.exact import enclose
from pacsym.prover.facts import instances, normal
from pacsym.prover.state.registry import ATOM_FACTS, JOINT_FACTS
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    constant,
    expanded,
    gap,
    monomial_term,
    nested_atoms,
    open_arguments,
)
from pacsym.terms.logic import all_of, eq, le
from pacsym.terms.tags import ELEMENTARY
from pacsym.terms.term import BINDERS, CONNECTIVES, ONE, RELATIONS, ZERO, Term, app, free_variables

GraphPoint = tuple[Term, Term]  # (t, y) with y = exp(t)

_MAX_GRAPH_POINTS = 8
_MAX_PAIRS = 30
_MAX_FOR_SLACK = 3
_MAX_BROUGHT = 10
_ENCLOSURE_BITS = 24


def about(scope: Scope, formulas: Sequence[Term], detail: int) -> list[Proof]:
    present = list(dict.fromkeys(atom for formula in formulas for atom in _unknowns(formula)))
    facts = [fact for atom in present for fact in _of_atom(scope, atom, 0)]
    for _ in range(1 + detail):  # Instances of quantified facts bring atoms of their own.
        brought = dict.fromkeys(a for fact in facts for a in _unknowns(fact.conclusion) if a not in present)
        present += list(brought)[:_MAX_BROUGHT]
        facts += [fact for atom in list(brought)[:_MAX_BROUGHT] for fact in _of_atom(scope, atom, 0)]
    if detail:
        _note_products(scope, formulas[0], present)
        more = [fact for atom in present for fact in _of_atom(scope, atom, 1)]
        more += [*_graph_facts(scope, present), *_pair_facts(scope, present)]
        more += [fact for source in JOINT_FACTS.tactics for fact in source.run(scope, present)]
        more += _integer_gaps(present)
        constants = dict.fromkeys(a for fact in more for a in nested_atoms(fact.conclusion) if not a.free)
        facts += more
        facts += [fact for atom in constants if atom not in present for fact in _of_atom(scope, atom, 0)]
    return facts


@lru_cache(maxsize=5_000)
def _unknowns(formula: Term) -> tuple[Term, ...]:
    """The atoms, the members of families of events, and the indices inside expectations."""
    if formula.op in CONNECTIVES:
        return tuple(dict.fromkeys(unknown for part in formula.args for unknown in _unknowns(part)))
    if formula.op == "call":
        return (formula,)
    found = nested_atoms(formula)
    in_means = free_variables(*[atom for atom in found if atom.op == "E"])
    indices = [v for v in in_means if v.is_integer and not v.parameters]
    return tuple(dict.fromkeys([*found, *indices]))


def _of_atom(scope: Scope, atom: Term, detail: int) -> list[Proof]:
    key = ("atom", atom, detail)
    if atom.op == "E" or (atom.op in BINDERS and atom.op != "argmin"):
        scope = scope.home_of(atom)
        if key not in scope.memo and scope.search.focus is not None and atom not in scope.search.focus:
            return []
    if key not in scope.memo:
        facts = scope.memo[key] = []
        if not atom.free and not detail and not atom.is_formula:
            facts += _enclosure(atom)
        if not facts or atom.op in ("sqrt", "floor"):
            for fact in scope.search.tagged_at("extra_fact" if detail else "fact", atom):
                with suppress(Stuck):
                    facts += _usable(scope, fact, atom)
        if atom.op not in ELEMENTARY and not detail:
            facts += _derived_facts(scope, atom)
    found: list[Proof] = scope.memo[key]
    return found


def _derived_facts(scope: Scope, atom: Term) -> Iterator[Proof]:
    """Facts that take some search of their own."""
    yield from instances.triggered_by(scope, atom)
    inherited = scope.positivity.get(atom)
    if not inherited or atom.op == "argmin":
        with suppress(Stuck, TooLarge):
            inherited = scope.positivity[atom] = [
                fact for source in ATOM_FACTS.tactics_for(atom) for fact in source.run(scope, atom)
            ]
    yield from inherited or ()


def _usable(scope: Scope, fact: Proof, atom: Term) -> list[Proof]:
    """An indicator's event is not kept in normal form, so the facts on it are put in that form."""
    is_sure = "surely" in (fact.conclusion.op, *[part.op for part in fact.conclusion.args])
    parts = [inferences.this_outcome(part) for part in inferences.parts(fact)] if is_sure else [fact]
    return [normal.normal_fact(scope, part) for part in parts] if atom.op == "indicator" else parts


def _enclosure(atom: Term) -> list[Proof]:
    bounds = None if is_unsampled(atom) else enclose(atom)
    if bounds is None:
        return []
    size = max(map(abs, bounds))
    unit = Fraction(2) ** (size.numerator.bit_length() - size.denominator.bit_length() - _ENCLOSURE_BITS)
    low, high = (bounds[0] // unit - 1) * unit, (bounds[1] // unit + 2) * unit
    if unit.numerator.bit_length() + unit.denominator.bit_length() > 1_000:
        return []
    return [inferences.evaluate(le(low, atom)), inferences.evaluate(le(atom, high))]


def _note_products(scope: Scope, goal: Term, present: Sequence[Term]) -> None:
    """Beside powers of a and of b, the product a*b is a point of the graph too."""
    if goal.op in RELATIONS and any(atom.op == "exp" for atom in atoms(goal)):
        with suppress(TooLarge):
            for monomial, _ in expanded(gap(goal))[0]:
                logged = tuple(power for power in monomial if app("log", power[0]) in present)
                if len(logged) > 1:
                    normal.normal(scope, app("log", monomial_term(logged)))


def graph_points(scope: Scope, present: Sequence[Term]) -> dict[GraphPoint, Proof]:
    """Points of the graph of exp made of these atoms: those the author wrote, then each atom's own."""
    found = {point: proof for point, proof in scope.graph.items() if _made_of(point, present)}
    for atom in present:
        with suppress(Stuck):
            if atom.op in ("exp", "log"):
                t, y = _own_point(atom)
                inverse = [normal.use(scope, "exp_log", x=y)] if atom.op == "log" else []
                found.setdefault((t, y), inferences.linear(eq(y, app("exp", t)), *inverse))
    return found


def _own_point(atom: Term) -> GraphPoint:
    return (atom.args[0], atom) if atom.op == "exp" else (atom, atom.args[0])


def _made_of(point: GraphPoint, present: Sequence[Term]) -> bool:
    return all(atom in present for side in point for atom in atoms(side) if atom.op in ("exp", "log"))


def _landmarks(scope: Scope, atom: Term) -> Iterator[Term]:
    """Simple numbers at which the argument of an exp or a log seems to start or stop."""
    values = scope.points.values(atom.args[0])[0] if atom.free <= set(scope.variables) else np.empty(0)
    values = values[np.isfinite(values)]
    for extreme in (values.min(), values.max()) if len(values) else ():
        simple = Fraction(float(extreme)).limit_denominator(12)
        if simple not in (0, atom.op == "log") and abs(simple) < 1_000 and abs(extreme - simple) < 1e-3:
            yield app(atom.op, simple)


def _graph_facts(scope: Scope, present: Sequence[Term]) -> list[Proof]:
    points = dict(list(graph_points(scope, present).items())[:_MAX_GRAPH_POINTS])
    facts = []
    with suppress(Stuck, TooLarge):
        origin = {(ZERO, ONE): inferences.evaluate(eq(ONE, app("exp", ZERO)))}
        moving = [point for point in points if point[0].free]
        pairs = [((ZERO, ONE), point) for point in moving]
        pairs += [(p, q) for p, q in combinations(points, 2) if p in moving or q in moving]
        for atom in present:
            if atom.op in ("exp", "log") and atom.free:
                own = _own_point(atom)
                marks = graph_points(scope, list(_landmarks(scope, atom))) if own in points else {}
                origin |= marks
                pairs += [(mark, own) for mark in marks]
        points |= origin
        logs = [point for point in moving if not any(atom.op == "exp" for atom in atoms(point[1]))]
        slack = permutations(logs, 2) if len(logs) <= _MAX_FOR_SLACK else ()
        for name, chosen in (("exp_points", pairs[:_MAX_PAIRS]), ("exp_points_slack", slack)):
            for (s, u), (t, v) in chosen:
                instance = scope.search.lemma(name, s=s, u=u, t=t, v=v)
                facts.append(normal.conclusion_of(instance, points[s, u], points[t, v]))
        facts += _power_relations(scope, [atom for atom in present if atom.op == "exp"])
    return facts


def _power_relations(scope: Scope, exponentials: Sequence[Term]) -> Iterator[Proof]:
    """exp(x/2)^2 = exp(x), and the like."""
    for one, other in combinations(exponentials, 2):
        times = constant(one.args[0] / other.args[0])
        if times is not None and 0 < times.numerator <= 6 and times.denominator <= 6:
            left, right = one**times.denominator, other**times.numerator
            same = normal.by_normal_signs(scope, eq(app("log", left), app("log", right)))
            yield normal.use(scope, "eq_of_log_eq", same, x=left, y=right)


def _integer_gaps(present: Sequence[Term]) -> Iterator[Proof]:
    """Truisms on floors. Their point is that the kernel then says that no integer lies between two others."""
    floors = [atom for atom in present if atom.op == "floor"][:4]
    terms = [atom + shift for atom in floors for shift in (-1, 1)]
    terms += [term for one, other in combinations(floors, 2) for term in (one + other, one - other)]
    return (inferences.linear(app("or", le(term, 0), le(0, term))) for term in terms)


def _pair_facts(scope: Scope, present: Sequence[Term]) -> Iterator[Proof]:
    alike = [(a, b) for a, b in combinations(present, 2) if a.op == b.op and open_arguments(a)]
    for one, other in alike[:_MAX_PAIRS]:
        for key, _ in scope.search.tagged("monotone", one.op):
            variables = scope.search.lemmas[key].variables
            for values in permutations((*one.args, *other.args)):
                with suppress(Stuck):
                    yield scope.search.instance(key, dict(zip(variables, values, strict=True)))
        kept = len(one.args) - len(open_arguments(one))
        if one.op in ("exp", "log", "abs", "min", "max", "sqrt") or one.args[:kept] != other.args[:kept]:
            continue
        pairs = [(a, b) for a, b in zip(one.args[kept:], other.args[kept:], strict=True) if a is not b]
        if not any(constant(a - b) for a, b in pairs):
            both = inferences.assume(all_of(eq(a, b) for a, b in pairs))
            for old, new in ((one, other), (other, one))[: 1 + one.is_formula]:
                same = inferences.congruence(old, new, inferences.parts(both))
                yield inferences.discharge(both.conclusion, same)
