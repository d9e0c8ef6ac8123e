"""Turns facts into bounds on one unknown at a time, so that points can be drawn to satisfy them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from pacsym.sampling.floats import unknowns
from pacsym.terms.logic import le
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import ONE, ZERO, Term, app, num

_OPPOSITE = {"<": "<=", "<=": "<", "=": "!=", "!=": "="}
_MOST_IMPLIED = 6


@dataclass(frozen=True)
class Bound:
    """`slope * unknown  op  slope * edge`. If not `sure`, it only marks where a fact changes its truth."""

    op: str
    edge: Term
    slope: Term
    sure: bool


@dataclass(frozen=True)
class Step:
    unknown: Term
    bounds: tuple[Bound, ...]  # in terms of the unknowns of earlier steps


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    facts: tuple[Term, ...]  # those that can be tested in floating point


@lru_cache(maxsize=20_000)
def needs(term: Term) -> frozenset[Term]:
    return unknowns(term) or frozenset()


def simple_facts(fact: Term) -> Iterator[Term]:
    """Facts that together say the same, without outer `and`, `not`, `surely`, `abs`, `min` or `max`."""
    match fact.op, fact.args:
        case "and" | "surely", parts:
            pass
        case "not", (inner,) if inner.op in _OPPOSITE:
            parts = (app(_OPPOSITE[inner.op], *reversed(inner.args)),)
        case "not", (inner,) if inner.op == "or":
            parts = tuple(app("not", part) for part in inner.args)
        case "<" | "<=", (left, right) if left.op in ("abs", "max"):
            smaller = left.args if left.op == "max" else (left.args[0], -left.args[0])
            parts = tuple(app(fact.op, part, right) for part in smaller)
        case "<" | "<=", (left, right) if right.op == "min":
            parts = tuple(app(fact.op, left, part) for part in right.args)
        case _:
            yield fact
            return
    for part in parts:
        yield from simple_facts(part)


def _combine(op: str, x: Term, y: Term) -> Term:
    """`x op y`, kept short because it is evaluated for every sample."""
    if x.op == y.op == "num" and (op != "/" or y.value):
        a, b = x.value, y.value
        return num(a + b if op == "+" else a - b if op == "-" else a * b if op == "*" else a / b)
    if y is (ZERO if op in "+-" else ONE) or (x is ZERO and op in "*/"):
        return x
    if (op, x) in (("+", ZERO), ("*", ONE)) or (op, y) == ("*", ZERO):
        return y
    if (op, x) == ("-", ZERO) or (op in "*/" and y.op == "num" and y.value == -1):
        negated = y if op == "-" else x
        return negated.args[0] if negated.op == "neg" else -negated
    return app(op, x, y)


def linear_form(term: Term, unknown: Term) -> tuple[Term, Term] | None:
    """(a, b) such that the term is a*unknown + b."""
    if unknown not in needs(term):
        return ZERO, term
    if alpha_normal(term) is unknown:
        return ONE, ZERO
    if term.op not in ("+", "-", "*", "/", "neg"):
        return None
    op, (left, right) = ("-", (ZERO, *term.args)) if term.op == "neg" else (term.op, term.args)
    x, y = linear_form(left, unknown), linear_form(right, unknown)
    if x is None or y is None:
        return None
    if op in "+-":
        return _combine(op, x[0], y[0]), _combine(op, x[1], y[1])
    if y[0] is ZERO:
        return _combine(op, x[0], y[1]), _combine(op, x[1], y[1])
    return (_combine(op, x[1], y[0]), _combine(op, x[1], y[1])) if op == "*" and x[0] is ZERO else None


@lru_cache(maxsize=20_000)
def isolate(fact: Term, unknown: Term) -> Bound | None:
    """The fact as a bound on the unknown, if it is linear in it or has it in one place."""
    if fact.op not in ("<", "<=", "="):
        return None
    term, edge, slope, sure = fact.args[0] - fact.args[1], ZERO, ONE, True
    while (line := linear_form(term, unknown)) is None:
        holders = [position for position, arg in enumerate(term.args) if unknown in needs(arg)]
        undone = undo(term, holders[0], edge) if len(holders) == 1 else None
        if undone is None:
            return None
        term, edge, slope, sure = term.args[holders[0]], undone[0], _combine("*", slope, undone[1]), False
    if line[0] is ZERO:
        return None
    edge = _combine("/", _combine("-", edge, line[1]), line[0])
    return Bound(fact.op, edge, _combine("*", slope, line[0]), sure)


def undo(term: Term, position: int, value: Term) -> tuple[Term, Term] | None:
    """The argument at which the term has this value, and a term with the sign of its slope there."""
    other = term.args[-1 - position]
    match term.op, position:
        case "+", _:
            return _combine("-", value, other), ONE
        case "-", 0:
            return _combine("+", value, other), ONE
        case "-", 1:
            return _combine("-", other, value), num(-1)
        case "neg", _:
            return _combine("-", ZERO, value), num(-1)
        case "*", _:
            return _combine("/", value, other), other
        case "/", 0:
            return _combine("*", value, other), other
        case "/", 1:
            return _combine("/", other, value), _combine("-", ZERO, other)
        case "exp", _:
            return app("log", value), ONE
        case "log", _:
            return app("exp", value), ONE
        case "sqrt", _:
            return value**2, ONE
        case "abs" | "floor", _:
            return value, ONE
        case "^", 0:
            return value ** _combine("/", ONE, other), other
        case "^", 1:
            return app("log", value) / app("log", other), app("log", other)
    return None


@lru_cache(maxsize=20_000)
def _difficulties(fact: Term) -> tuple[tuple[Term, float], ...]:
    """How badly each of its unknowns serves as the last one to be drawn."""
    costs, shared = [], len(needs(fact)) > 1
    for unknown in needs(fact) if fact.op != "!=" else ():
        bound = isolate(fact, unknown)
        if bound is None:
            cost: float = (40 if fact.op == "=" else 10) * shared
        elif fact.op == "=":
            cost = -30 + 4 * (not bound.sure) + (unknown not in map(alpha_normal, fact.args))
            cost += 25 * (unknown.is_integer and not bound.edge.is_integer)
        else:
            cost = 0.5 + 3 * shared * (not bound.sure) + 0.5 * (bound.slope.op != "num")
        costs.append((unknown, cost))
    return tuple(costs)


def _easiest(candidates: set[Term], facts: list[Term]) -> Term:
    costs: defaultdict[Term, float] = defaultdict(float)
    for fact in facts:
        for unknown, cost in _difficulties(fact):
            costs[unknown] += cost
    return min(candidates, key=lambda unknown: (costs[unknown], unknown.name, unknown.digest))


def _implied(bounds: list[Bound]) -> list[Term]:
    """That the lower bounds are below the upper ones, which the earlier unknowns must see to."""
    plain = [bound for bound in bounds if bound.sure and bound.slope.op == "num"]
    lows = [bound for bound in plain if bound.slope.value < 0 or bound.op == "="]
    highs = [bound for bound in plain if bound.slope.value > 0 or bound.op == "="]
    pairs = [(low, high) for low in lows for high in highs if low is not high]
    facts = [app("<" if "<" in (low.op, high.op) else "<=", low.edge, high.edge) for low, high in pairs]
    return [fact for fact in facts if needs(fact)][:_MOST_IMPLIED]


@lru_cache(maxsize=2_000)
def make_plan(facts: tuple[Term, ...], wanted: frozenset[Term]) -> Plan:
    """An order in which to draw the wanted unknowns and those of the facts, with bounds on each."""
    testable = [part for fact in facts for part in simple_facts(fact) if unknowns(part) is not None]
    left = set(wanted).union(*map(needs, testable))
    for unknown in sorted(left, key=lambda term: term.digest):
        if unknown.op in ("Pr", "indicator"):
            testable += [le(0, unknown), le(unknown, 1)]
    pending = testable = list(dict.fromkeys(testable))
    steps = []
    while left:
        unknown = _easiest(left, pending)
        left.remove(unknown)
        bounds = [bound for fact in pending if unknown in needs(fact) and (bound := isolate(fact, unknown))]
        steps.append(Step(unknown, tuple(bounds)))
        pending = [fact for fact in pending if unknown not in needs(fact)]
        pending = list(dict.fromkeys(pending + _implied(bounds)))[: 3 * len(testable)]
    return Plan(tuple(reversed(steps)), tuple(testable))
