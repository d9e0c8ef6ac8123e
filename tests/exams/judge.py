"""A second opinion on questions, which uses neither the kernel, nor Arb, nor the code that makes them.

It reads what the student is shown, answers with mpmath and brute force, and compares with the key.
The `facts` are judged as well, from their text.
"""

import math
import operator
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from random import Random

import mpmath

from pacsym.exams.question import Choices
from pacsym.exams.text import Chain, Display, Grid, pieces
from pacsym.language.formulas import parse_claim
from pacsym.terms.term import RELATIONS, Term, app, free_variables, subterms
from pacsym.terms.types import INT, REAL

mp = mpmath.mp.clone()
mp.dps = 50
TIE = mp.mpf(10) ** -35
POINTS, TRIES = 50, 2000


class NoValue(Exception):
    pass


def real(function):
    def checked(*arguments):
        try:
            result = function(*arguments)
        except (ZeroDivisionError, ValueError, OverflowError):
            raise NoValue from None
        if isinstance(result, mp.mpc) or not mp.isfinite(result):
            raise NoValue
        return result

    return checked


def power(base, exponent):
    if abs(exponent) <= 10**9:
        return base**exponent
    if base < 0 or abs(exponent) > 10**1000:
        raise NoValue
    return mp.exp(exponent * mp.log(base)) if base else base ** mp.sign(exponent)


def whole(x, rounding):
    return mp.nint(x) if abs(x - mp.nint(x)) < TIE else rounding(x)


FUNCTIONS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "neg": operator.neg},
    **{name: getattr(mp, name) for name in ("exp", "log", "sqrt", "sinh", "cosh", "tanh", "erf", "erfc")},
    **{"factorial": mp.factorial, "binomial": mp.binomial},
    **{"^": power, "abs": abs, "min": min, "max": max, "logb": mp.log, "log2": lambda x: mp.log(x, 2)},
    **{"floor": lambda x: whole(x, mp.floor), "ceil": lambda x: whole(x, mp.ceil)},
    **{"e": lambda: +mp.e, "pi": lambda: +mp.pi},
}
FOLDS = {"sum": mp.fsum, "prod": mp.fprod, "maximum": max, "minimum": min}


def number(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction | int) else x


def value(term, at):
    match term.op, term.args:
        case "num", _:
            return number(term.value)
        case "var", _:
            return number(at[term])
        case "oo", _:
            return mp.inf
        case "defined", (meaning, *_):
            return value(meaning, at)
        case "integral", (x, body, low, high):
            return mp.quad(lambda t: value(body, {**at, x: t}), [value(low, at), value(high, at)])
        case op, (i, body, low, high) if op in FOLDS:
            low, high = value(low, at), value(high, at)
            if high == mp.inf:
                return mp.nsum(lambda k: value(body, {**at, i: k}), [low, high])
            if high - low > 300:
                raise TimeoutError
            indices = range(int(mp.nint(low)), int(mp.nint(high)) + 1)
            return real(FOLDS[op])([value(body, {**at, i: k}) for k in indices])
    return real(FUNCTIONS[term.op])(*[value(arg, at) for arg in term.args])


def measured(term, at):
    """The value, and the size of what was added up to get it, to which rounding is proportional."""
    if term.op == "defined":
        return measured(term.args[0], at)
    if term.op not in ("+", "-", "*", "/", "neg"):
        found = value(term, at)
        return found, abs(found) + (term.op == "integral")
    values, sizes = zip(*(measured(arg, at) for arg in term.args), strict=True)
    found = real(FUNCTIONS[term.op])(*values)
    return found, mp.fprod(sizes) if term.op == "*" else sizes[0] / abs(values[1]) if term.op == "/" else sum(
        sizes
    )


def truth(formula, at):
    """None where it has no value."""
    if formula.op == "and":
        found = [truth(part, at) for part in formula.args]
        return None if None in found else all(found)
    try:
        gap, size = measured(formula.args[0] - formula.args[1], at)
    except NoValue:
        return None
    tie = abs(gap) <= TIE * size
    if tie or formula.op in ("=", "!="):
        return tie != (formula.op in ("<", ">", "!="))
    return (gap < 0) == (formula.op[0] == "<")


def links_of(formulas):
    return [link for formula in formulas for link in (formula.args if formula.op == "and" else [formula])]


def points(assumptions, *terms):
    """Random points inside the assumptions, often on their edges, at which no sum is too long."""
    assumptions = tuple(links_of(assumptions))
    limits = [part.args[3] for part in subterms(*terms) if part.op in FOLDS and part.args[3].free]
    inside = drawn(assumptions, tuple(free_variables(*assumptions, *terms)))
    return [at for at in inside if all(not top.free <= at.keys() or value(top, at) <= 100 for top in limits)]


@cache
def drawn(assumptions, variables):
    random, found = Random(0), []
    for _ in range(TRIES if variables else 1):
        at = {variable: draw(variable, random) for variable in variables}
        try:
            for assumption in assumptions * 2:
                for side, bound in random.sample([assumption.args, assumption.args[::-1]], 2):
                    if side.op == "var" and not (truth(assumption, at) and random.random() < 0.93):
                        at[side] = beside(side, value(bound, at), assumption, random)
            if all(truth(assumption, at) for assumption in assumptions):
                found.append(at)
        except (NoValue, TimeoutError):
            continue
        if len(found) == POINTS:
            break
    return found


def draw(variable, random):
    if variable.type.result is INT:
        return random.choice([random.randint(-2, 6), random.randint(1, 12), random.randint(1, 60)])
    return number(Fraction(random.randint(-20, 100), 100) * random.choice([Fraction(1, 10), 1, 1, 1, 3, 20]))


def beside(variable, bound, assumption, random):
    direction = (
        0
        if assumption.op == "="
        else 1
        if (assumption.op[0] == ">") == (assumption.args[0] is variable)
        else -1
    )
    moved = bound + direction * (abs(bound) or 1) * random.choice([0, 1, 1, 4]) * random.random() ** 2
    return whole(moved, mp.ceil if direction > 0 else mp.floor) if variable.type.result is INT else moved


def claim_of(fact):
    return parse_claim(fact.claim, fact.assume, dict(fact.let))


def judge_fact(fact):
    claim = claim_of(fact)
    assert {sort for _, sort in fact.let} <= {"int", "real"}
    if fact.witness is None:
        inside = points(claim.assumptions, claim.goal)
        assert inside, f"no point satisfies the assumptions of {fact}"
        assert all(truth(claim.goal, at) for at in inside), f"not true: {fact}"
    else:
        at = {variable: Fraction(dict(fact.witness)[variable.name]) for variable in claim.variables}
        assert all(v.type.result is REAL or x.denominator == 1 for v, x in at.items())
        assert all(truth(a, at) for a in claim.assumptions) and truth(claim.goal, at) is False, (
            f"not false: {fact}"
        )


class Reading:
    """What a question shows."""

    def __init__(self, question):
        self.question, self.response = question, question.response
        prose = [block for block in question.prompt if not isinstance(block, Display | Chain | Grid)]
        self.words = "".join(str(piece) for block in prose for piece in pieces(block, "en"))
        self.terms = [term for block in prose for term in terms_in(block)]
        self.given = [t for t in self.terms if t.is_formula and t.args and not is_definition(t)]
        self.shown = next((block for block in question.prompt if block not in prose), None)

    def inside(self, assumptions, *terms):
        """Random points, and those of the key's counterexamples that do satisfy the assumptions."""
        found = points(assumptions, *terms)
        variables = free_variables(*assumptions, *terms)
        for witness in (dict(fact.witness) for fact in self.question.facts if fact.witness):
            for base in found[:3] or [dict.fromkeys(variables, 1)]:
                at = {v: Fraction(witness[v.name]) if v.name in witness else base[v] for v in variables}
                if all(truth(assumption, at) for assumption in assumptions):
                    found.append(at)
        assert found, "no point satisfies the hypotheses"
        return found

    def key(self):
        (right,) = [index for index, choice in enumerate(self.response.choices) if choice.correct]
        return right

    def blanks(self):
        return [number for _, number in self.response.blanks]

    def table(self):
        return [["".join(map(str, pieces(cell, "en"))) for cell in row[1:]] for row in self.shown.rows[1:]]


def terms_in(text):
    return [piece for piece in pieces(text, "en") if isinstance(piece, Term)]


def is_definition(formula):
    return formula.op == "=" and formula.args[0].op in ("defined", "call")


def always(formula, inside):
    return all(truth(formula, at) for at in inside)


def fails(formula, inside):
    return any(truth(formula, at) is False for at in inside)


def wrong_step(reading):
    links = reading.shown.links
    inside = reading.inside(reading.given, *links)
    assert [index for index, link in enumerate(links) if not always(link, inside)] == [reading.key()]
    assert fails(links[reading.key()], inside)


def hypothesis(reading):
    goal, options = reading.shown.formula, [choice.text for choice in reading.response.choices]
    inside = reading.inside(reading.given, goal, *options)
    assert fails(goal, inside)
    for index, option in enumerate(options):
        within = reading.inside([*reading.given, option], goal)
        assert always(goal, within) if index == reading.key() else fails(goal, within)
    for one, other in combinations(options, 2):
        assert any({truth(one, at), truth(other, at)} == {True, False} for at in inside)


def strongest_bound(reading):
    options = [choice.text for choice in reading.response.choices]
    inside, best = reading.inside(reading.given, *options), options[reading.key()]
    assert always(best, inside)
    for option in options:
        assert fails(option, inside) or always(app(best.op[0] + "=", best.args[1], option.args[1]), inside)
    for one, other in combinations(options, 2):
        assert fails(app("=", one.args[1], other.args[1]), inside)


def order(reading):
    rank = "<=" if "at most" in reading.words else ">="
    signs = {"<": "<", "≤": "<=", "=": "=", "≥": ">=", ">": ">"}
    lines = [(signs[x[0].strip()], x[1]) if reading.shown else (rank, x) for x in reading.response.lines]
    start = [reading.shown.formula] if reading.shown else []
    inside = reading.inside(
        reading.given, *(app("=", term, term) for term in (*start, *(x for _, x in lines)))
    )
    for arranged in permutations(lines):
        lefts = [*start, *(term for _, term in arranged)]
        steps = [app(s, left, x) for left, (s, x) in zip(lefts, arranged[not start :], strict=False)]
        if list(arranged) == lines:
            assert all(always(step, inside) for step in steps)
        else:
            assert any(fails(step, inside) for step in steps)


def prove(reading):
    chains = [block.links for block in reading.question.solution if isinstance(block, Chain)]
    steps = [reading.shown.formula, *(link for links in chains for link in links)]
    inside = reading.inside(reading.given, *steps)
    assert all(always(step, inside) for step in steps)


def sample_size(reading):
    at = {fact.args[0]: value(fact.args[1], {}) for fact in reading.given}
    ((unknown, answer),) = reading.response.blanks
    assert truth(reading.shown.formula, {**at, unknown: answer - 1}) is False
    later = [*range(answer, answer + 40), *(answer * factor for factor in (2, 3, 10, 100))]
    assert all(truth(reading.shown.formula, {**at, unknown: n}) for n in later)


def constant(reading):
    goal, (top, bottom) = reading.shown.formula, reading.blanks()
    (c,) = goal.args[1].free - set(free_variables(goal.args[0], *reading.given))
    best, step = Fraction(top, bottom), Fraction(1 if "largest" in reading.words else -1, 10**12)
    assert math.gcd(top, bottom) == 1
    inside = reading.inside(reading.given, app("=", goal.args[0], goal.args[0]))
    assert always(goal, [{**at, c: best} for at in inside])
    assert fails(goal, [{**at, c: best + step} for at in inside])


def vc_dimension(reading):
    columns = reading.table()
    growth = [
        max(len(set(zip(*chosen, strict=True))) for chosen in combinations(columns, size))
        for size in range(1, len(columns) + 1)
    ]
    dimension = max(size for size, count in enumerate(growth, 1) if count == 2**size)
    asked = int(reading.response.blanks[1][0].args[1].value)
    assert reading.blanks() == [dimension, growth[asked - 1]]


def radon(reading):
    at = {
        name.name: (value(x, {}), value(y, {}))
        for name, x, y in zip(*[iter(reading.terms[2:])] * 3, strict=True)
    }

    def side(a, b, c):
        (ax, ay), (bx, by), (cx, cy) = at[a], at[b], at[c]
        return mp.sign((bx - ax) * (cy - ay) - (by - ay) * (cx - ax))

    for index, choice in enumerate(reading.response.choices):
        a, b, c, d = (term.name for term in terms_in(choice.text))
        if "".join(map(str, pieces(choice.text, "en"))).startswith(f"{{{a}}}"):
            meet = side(b, c, a) == side(c, d, a) == side(d, b, a)
        else:
            meet = side(a, b, c) != side(a, b, d) and side(c, d, a) != side(c, d, b)
        assert meet == (index == reading.key())


def conjunction(reading):
    rows = reading.table()
    kept = {
        (f"x_{index + 1}", bit)
        for index, bit in product(range(len(rows[0]) - 1), "01")
        if all(row[index] == bit for row in rows if row[-1] == "+")
    }
    assert all(any(row[int(x[2:]) - 1] != bit for x, bit in kept) for row in rows if row[-1] != "+")
    for index, choice in enumerate(reading.response.choices):
        own = {(x.args[0].name, "0") if x.op == "not" else (x.name, "1") for x in links_of([choice.text])}
        assert (own == kept) == (index == reading.key())


def boosting(reading):
    error, target = (value(fact.args[1], {}) for fact in reading.given)
    call, body = next(term for term in reading.terms if term.op in RELATIONS and is_definition(term)).args
    rounds = 0
    while error > target:
        error, rounds = value(body, {call.args[1]: error}), rounds + 1
    assert reading.blanks() == [rounds]


JUDGES = {
    judge.__name__: judge
    for judge in (
        *(wrong_step, hypothesis, strongest_bound, order, prove, sample_size, constant),
        *(vc_dimension, radon, conjunction, boosting),
    )
}


def judge_key(kind, question):
    """Raises AssertionError unless the key is right and every other choice is wrong."""
    reading = Reading(question)
    if isinstance(question.response, Choices):
        assert len({choice.text for choice in question.response.choices}) == len(question.response.choices)
    JUDGES[kind](reading)
