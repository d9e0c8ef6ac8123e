"""Tries each axiom on example numbers, functions and random variables that meet its assumptions.

Whatever the rigorous evaluator can decide is left to it, and cross-checked. Limits, derivatives and endless
quantifiers are judged from samples, which is fair for these tame functions.
"""

import random
from fractions import Fraction
from functools import cache

import pytest

from pacsym.language.formulas import parse_claim, parse_expression
from pacsym.numeric.crosscheck import disagreement
from pacsym.numeric.exact import Budget, Undefined, enclose, truth
from pacsym.numeric.points import Outcome, Table, World
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts, range_of
from pacsym.terms.substitution import function, substitute
from pacsym.terms.term import INFINITY, free_variables, num, subterms, var
from pacsym.terms.types import EVENT, REAL
from tests.numeric.axioms import ON_NUMBERS as AXIOMS

NUMBERS = [Fraction(text) for text in ["-2", "-1", "-1/2", "0", "0", "1/2", "1", "1", "3/2", "2", "3"]]
PROBES = [Fraction(k) for k in (3, 1, 40, 0, -1, 2, -2, -40, 400)]
PROBES += [Fraction(k, 4) for k in range(-7, 12, 2)]
FAR = Fraction(10**14)
# Among these are derivatives, differences and integrals from 0 of one another.
FUNCTIONS = [
    *("0", "1", "-1/2", "x", "2*x", "x^2", "1 - x^2", "abs(x - 1)", "exp(-x)", "1 - exp(-x)", "-exp(-x)"),
    *("2^-x", "2 - 2*2^-x", "x*exp(-x^2)", "(1 - exp(-x^2))/2", "x/(1 + abs(x))"),
]
WEIGHTS = [Fraction(k, 12) for k in (1, 2, 3, 6)]  # two independent coins
RANDOM = [
    (0, 0, 1, 1),
    (2, -1, 2, -1),
    (1, 1, 1, 1),
    (-2, 0, 1, 3),
    (3, 0, 0, 0),
    (-2, -2, -2, -2),
    (3, 3, 4, 5),
]
FAMILIES = [{0: 0, 1: 1}, {1: 1, 2: 0, -1: 2}, {0: 0, 1: 0, 2: 3}]  # rows of RANDOM, by index


def fractions(row, variable):
    return [Fraction(x > 0 if variable.type.result is EVENT else x) for x in row]


@cache
def options(variable):
    """Values for the variable. A random one's is a list, by outcome."""
    if variable.is_random and variable.parameters:
        families = [{(Fraction(i),): fractions(RANDOM[k], variable) for i, k in f.items()} for f in FAMILIES]
        return [[Table({i: row[o] for i, row in rows.items()}) for o in range(4)] for rows in families]
    if variable.is_random:
        return [fractions(row, variable) for row in RANDOM]
    if not variable.parameters:
        return [x for x in NUMBERS if variable.type.result is REAL or x.denominator == 1]
    names = {name: var(name, sort) for name, sort in zip("xy", variable.parameters, strict=False)}
    texts = FUNCTIONS if len(names) == 1 else ["x + y", "x*y^2", "abs(y - x)"]
    bodies = [parse_expression(text, names) for text in texts]
    return [
        function(tuple(names.values()), b) for b in bodies if variable.type.result is REAL or b.is_integer
    ]


def world_of(choices):
    values = {v: x for v, x in choices.items() if not v.is_random}
    rows = [{v: x[o] for v, x in choices.items() if v.is_random} for o in range(4)]
    return World(values, tuple(map(Outcome, WEIGHTS, rows)))


def is_endless(term):
    limits = range_of(term) if term.op == "forall" else None
    return term.op in ("tends", "converges", "limit", "derivative") or (
        term.op == "forall" and (not limits or limits[1] is INFINITY)
    )


def combined(truths):
    """`and`, which stops at a false part."""
    seen = set()
    for holds in truths:
        if holds is False:
            return False
        seen.add(holds)
    return None if None in seen else True


def negated(holds):
    return None if holds is None else not holds


def value(term, world):
    ends = enclose(term, world.values, outcomes=world.outcomes, budget=Budget(6_000))
    return ends and (ends[0] + ends[1]) / 2


def close(left, right, world):
    gap = value(left - right, world)
    return None if gap is None else abs(gap) < Fraction(1, 10**5)


def at(body, variable, number):
    return substitute(body, {variable: num(number)})


def seems_true(formula, world):
    """True, False, or None for an example that tells nothing."""
    if not any(map(is_endless, subterms(formula))):
        return evaluated(formula, world)
    match formula.op, formula.args:
        case "and", parts:
            return combined(seems_true(part, world) for part in parts)
        case "or", parts:
            return negated(combined(negated(seems_true(part, world)) for part in parts))
        case "implies", (premise, consequence):
            holds = seems_true(premise, world)
            return seems_true(consequence, world) if holds else negated(holds)
        case "not", (inner,) if inner.op == "forall" and inner.args[1].op == "not":
            return seems_to_exist(inner.args[0], inner.args[1].args[0], world)
        case "not", (inner,):
            return negated(seems_true(inner, world))
        case "forall", (x, body):
            fitting = [probe for probe in PROBES if x.type.result is REAL or probe.denominator == 1]
            return combined(seems_true(at(body, x, probe), world) for probe in fitting)
        case "tends", (x, body, limit):
            return close(at(body, x, FAR), limit, world)
        case "converges", (x, body):
            return close(at(body, x, FAR), at(body, x, 7 * FAR), world)
        case "derivative", (x, body, slope, low, high):
            start, end, step = value(low, world), value(high, world), Fraction(1, 10**9)
            inside = [Fraction(k, 4) for k in range(-12, 16) if start < Fraction(k, 4) < end]
            return combined(
                close((at(body, x, t + h) - at(body, x, t)) / h, at(slope, x, t), world)
                for t in inside
                for h in (step, -step)
            )
        case "=", (left, right) if left.op == "limit":
            return close(at(left.args[1], left.args[0], FAR), right, world)
    raise NotImplementedError(f"teach this test to judge {formula.op}")


def evaluated(formula, world):
    holds = truth(formula, world.values, world.outcomes, Budget(6_000))
    if holds is None and formula.op == "and":
        return combined(evaluated(part, world) for part in formula.args)
    if holds is None and formula.op == "implies":
        return evaluated(formula.args[0], world) and evaluated(formula.args[1], world)
    if holds is None and formula.op in ("=", "<="):  # a tie that balls cannot settle
        return close(*formula.args, world) or None
    return holds


def seems_to_exist(x, body, world):
    """On a grid. An equation is solved where its sides cross."""
    grid = [Fraction(k, 16 if x.type.result is REAL else 1) for k in range(-48, 64)]
    equations = [part for part in conjuncts(body) if part.op == "=" and x.type.result is REAL]
    others = [part for part in conjuncts(body) if part not in equations]
    allowed = [t for t in grid if combined(seems_true(at(part, x, t), world) for part in others)]
    if not equations:
        return bool(allowed)
    ((left, right),) = [equation.args for equation in equations]
    gaps = [value(at(left - right, x, t), world) for t in allowed]
    return bool(gaps) and min(gaps) <= Fraction(1, 10**9) and max(gaps) >= -Fraction(1, 10**9)


def example(claim, chooser, memory):
    """Chooses the variables in turn, so that each assumption holds as soon as its variables are chosen."""
    assumptions = [core(part) for assumption in claim.assumptions for part in conjuncts(assumption)]
    choices = {}

    def holds(assumption):
        key = (assumption, *[id(choices[v]) for v in free_variables(assumption)])
        if key not in memory:
            try:
                memory[key] = seems_true(assumption, world_of(choices))
            except Undefined:
                memory[key] = False
        return memory[key]

    for variable in dict.fromkeys(
        v for formula in (*assumptions, claim.goal) for v in free_variables(formula)
    ):
        for option in chooser.sample(options(variable), len(options(variable))):
            choices[variable] = option
            if all(holds(a) for a in assumptions if variable in a.free and a.free <= choices.keys()):
                break
        else:
            return None
    return world_of(choices)


def try_out(claim):
    """How many examples bore the claim out, and the first that did not."""
    slow = any(
        is_endless(t) or t.op in ("series", "integral")
        for t in subterms(*map(core, (*claim.assumptions, claim.goal)))
    )
    chooser, memory, borne_out = random.Random(0), {}, 0
    for _ in range(200 if claim.variables else 1):
        world = example(claim, chooser, memory)
        if world is None:
            continue
        try:
            holds = seems_true(core(claim.goal), world)
        except Undefined:
            holds = False
        if holds is False or (not slow and disagreement(claim, [world])):
            return borne_out, world
        borne_out += holds is True
        if borne_out == (20 if slow else 150):
            break
    return borne_out, None


@pytest.mark.parametrize("name", AXIOMS)
def test_axiom(name):
    borne_out, counterexample = try_out(AXIOMS[name])
    assert counterexample is None
    assert borne_out >= (5 if AXIOMS[name].variables else 1)


@pytest.mark.parametrize(
    ("goal", "assumptions"),
    [
        ("1 + x < exp(x)", []),
        ("x^(n + 1) = x^n*x", []),
        ("sum(s(i), i, m, n) = sum(s(i), i, m, n - 1) + s(n)", []),
        ("sum(s(i), i, m, oo) <= a", ["forall i in m..oo: s(i) >= 0", "s(m) <= a"]),
        ("integral(f(x), x, a, b) = F(a) - F(b)", ["derivative(F(x), f(x), x, a, b)", "a <= b"]),
        ("exists c : real, a < c < b and F(b) - F(a) = f(c)", ["derivative(F(x), f(x), x, a, b)", "a < b"]),
        ("tends(f(x)*F(x), x, oo, a + b)", ["tends(f(x), x, oo, a)", "tends(F(x), x, oo, b)"]),
        ("E(prod(X(i), i, m, n)) = prod(E(X(i)), i, m, n)", ["m < n"]),
    ],
)
def test_a_wrong_axiom_is_caught(goal, assumptions):
    sorts = {
        "m": "int",
        "n": "int",
        "s": "int -> real",
        "f": "real -> real",
        "F": "real -> real",
        "X": "int -> random",
    }
    assert try_out(parse_claim(goal, assumptions, sorts))[1] is not None
