"""That a random variable has a mean, and that a family is independent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import atom_facts, instances, leaves
from pacsym.prover.facts.family_facts import facts_on, sources_of, two_values
from pacsym.prover.facts.normal import opened, simplified, spelt_out, use
from pacsym.prover.facts.ranges import stated_thresholds, thresholds
from pacsym.prover.goals import apply_lemma
from pacsym.prover.rewrites.expectations import first_term, random_factor
from pacsym.prover.state.registry import PREDICATE
from pacsym.prover.state.scope import Scope, split
from pacsym.prover.state.search_state import Stuck, remembered
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    atoms,
    factors_of,
    nested_atoms,
    replace,
    replace_everywhere,
    summands,
    tidy,
    total,
)
from pacsym.terms.logic import in_range, le
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, ZERO, Term, app, num, var

_MAX_CORNERS = 4
_WORK_FOR_A_BOUND = 80
_TWO = num(2)


@PREDICATE.register("has_mean")
def prove_has_mean(scope: Scope, formula: Term, depth: int) -> Proof:
    (body,) = formula.args
    scope = scope.steady
    if not body.is_random:
        return scope.search.lemma("mean_of_constant", c=body)
    if body.op == "indicator":
        return scope.search.lemma("mean_of_indicator", A=body.args[0])
    for fact in _known_means(scope, body):
        if alpha_normal(fact.conclusion) is alpha_normal(formula):
            return fact
    for reason in (_by_bound, _by_squares):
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
    found = [fact.conclusion for fact in (*scope.facts, *_known_means(scope, body))]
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
    for other in _known(scope, body) if body.op == "log" else ():  # Its terms may have no mean of their own.
        if simplified(scope, other) is normal:
            yield "mean_between", 0, {"X": other, "Y": body, "Z": other}
    if normal.is_random and (parts := first_term(normal)):
        yield "mean_of_parts", 0, {"Z": body, **dict(zip("cXY", parts, strict=True))}
    elif alpha_normal(normal) is not alpha_normal(body):
        yield "mean_between", 0, {"X": normal, "Y": body, "Z": normal}
    atom = as_atom(body)
    if atom is not None and atom.op == "sum":
        yield "mean_of_sum", 0, spelt_out(atom, "X")
    for inner in atoms(body) if body is normal and atom is None and len(summands(body)) == 1 else ():
        if inner.op == "sum" and inner.is_random:
            i, (term,) = opened(scope, [inner])
            spread = app("sum", i, tidy(body / inner) * term, *inner.args[2:])
            yield "mean_of_sum_like", 0, {"W": body, **spelt_out(spread, "X")}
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
    unknowns = [a for a in nested_atoms(body) if a.is_random and a.op in ("var", "call", "indicator")]
    ends = []
    for atom in unknowns:
        facts = [fact.conclusion for fact in atom_facts.about(scope, [atom], 0)]
        limits = [*stated_thresholds(scope, atom), *thresholds(facts, atom)]
        ends.append([end for end in limits if not end.is_random])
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
                values = spelt_out(family, "X") | {"f": function((i, y), rule)}
                return inferences.linear(formula, apply_lemma(scope, "independent_images", 0, fact, **values))
    raise Stuck


def _by_bound(scope: Scope, body: Term) -> Proof:
    """A bounded variable has a mean."""
    bound = _bound(scope, body)
    return use(scope, "mean_of_bounded", inferences.every_outcome(bound), X=body, c=_size(bound))


def _size(bound: Proof) -> Term:
    return bound.conclusion.args[1]


def _bound(scope: Scope, term: Term) -> Proof:
    """`abs(term) <= c`, for some constant c."""

    def find() -> Proof:
        scope.search.spend(0.3)
        parts, size = inferences.parts(_reason_for_bound(scope, term)), app("abs", term)
        bounds = (part for part in parts if part.conclusion.op == "<=")
        part = next(p for p in bounds if alpha_normal(p.conclusion.args[0]) is alpha_normal(size))
        return inferences.linear(le(size, _size(part)), part)

    return remembered(scope.memo, ("bound", term), find)


def _reason_for_bound(scope: Scope, term: Term) -> Proof:
    size, sources = app("abs", term), sources_of(term)
    if not sources:
        return inferences.linear(le(size, size))
    if term.op == "indicator":
        meaning = split(scope.search.lemma("indicator_def", A=term.args[0]))
        return inferences.linear(le(size, 1), scope.search.lemma("abs_def", x=term), *meaning)
    if len(sources) == 1 and (found := two_values(scope, sources[0])):
        y = scope.unused(var("%y"))
        rule = function((y,), replace(term, sources[0], y))
        return use(scope, "abs_le_of_two_values", found[0], f=rule, x=sources[0], a=found[1], b=found[2])
    match term.op, term.args:
        case "neg" | "abs" | "exp", (x,):
            inner = _bound(scope, x)
            return use(scope, "abs_le_of_one", inner, x=x, a=_size(inner))
        case "+" | "-" | "*" | "min" | "max", (x, y):
            one, other = _bound(scope, x), _bound(scope, y)
            return use(scope, "abs_le_of_two", one, other, x=x, y=y, a=_size(one), b=_size(other))
        case "/", (x, y) if not y.is_random:
            inner = _bound(scope, x)
            return apply_lemma(scope, "abs_div_le", 0, inner, x=x, y=y, a=_size(inner))
        case "^", (x, n) if n.is_integer and not n.is_random:
            inner = _bound(scope, x)
            return apply_lemma(scope, "abs_pow_le", 0, inner, x=x, n=n, a=_size(inner))
        case "sum" | "prod", (_, _, low, high) if not (low.is_random or high.is_random):
            i, (body,) = opened(scope, [term])
            inner = _bound(scope.assuming(in_range(i, low, high)), body)
            each = inferences.for_each(i, in_range(i, low, high), inner)
            return use(scope, f"abs_{term.op}_le", each, g=function((i,), _size(inner)), **spelt_out(term))
        case "var" | "call", _:
            return _stated_bound(scope, term)
    raise Stuck


def _stated_bound(scope: Scope, variable: Term) -> Proof:
    size = app("abs", variable)
    facts = [f for f in facts_on(scope, variable) if {variable, size} & set(atoms(f.conclusion))]
    formulas = [fact.conclusion for fact in facts]
    ends = [end for atom in (variable, size) for end in thresholds(formulas, atom) if not end.is_random]
    if not ends:
        raise Stuck
    bound = le(size, sum((app("abs", end) for end in ends), ZERO))
    meanings = [scope.search.lemma("abs_def", x=x) for x in (variable, *ends)]
    return leaves.conclude(scope, bound, *facts, *meanings)


def _known_means(scope: Scope, body: Term) -> list[Proof]:
    return [fact for fact in facts_on(scope, body) if fact.conclusion.op == "has_mean"]


def _by_squares(scope: Scope, body: Term) -> Proof:
    """A product of two variables has a mean if their squares do, and 1 is such a variable."""
    if not any(part.op == "^" for fact in scope.facts for part in _parts_of_means(fact.conclusion)):
        raise Stuck
    if body.op == "^" and body.args[1] is _TWO:
        return _square(scope, body.args[0])
    scale, random = random_factor(body)
    powers = factors_of(random)
    if not powers or any(k < 0 for _, k in powers) or sum(k for _, k in powers) > 2:
        raise Stuck
    x = powers[0][0]
    y = tidy(scale * random / x)
    return apply_lemma(scope, "mean_of_product", 0, _square(scope, x), _square(scope, y), X=x, Y=y, Z=body)


def _parts_of_means(formula: Term) -> Iterator[Term]:
    if formula.op == "has_mean":
        yield formula.args[0]
    elif formula.is_formula:
        for part in formula.args:
            yield from _parts_of_means(part)


def _square(scope: Scope, term: Term) -> Proof:
    """`has_mean(term^2)`."""
    wanted, key = app("has_mean", term**2), ("square", term)
    return remembered(scope.memo, key, lambda: inferences.linear(wanted, _reason_for_square(scope, term)))


def _from_parts(scope: Scope, term: Term, scale: Term, part: Term, rest: Term, known: Proof) -> Proof:
    values = {"Z": term, "c": scale, "X": part, "Y": rest}
    return apply_lemma(scope, "mean_of_square_of_parts", 0, known, _square(scope, rest), **values)


def _reason_for_square(scope: Scope, term: Term) -> Proof:
    scope.search.spend(0.3)
    if not term.is_random:
        return scope.search.lemma("mean_of_constant", c=term**2)
    for fact in _known_means(scope, term):
        (square,) = fact.conclusion.args
        if square.op == "^" and square.args[1] is _TWO:
            base = square.args[0]
            if alpha_normal(base) is alpha_normal(term):
                return fact
            for ours, theirs in _readings(scope, term, base):
                with suppress(Stuck, TooLarge):
                    scale, rest = _as_line(ours, theirs)
                    return _from_parts(scope, term, scale, base, rest, fact)
    if term.op == "sum":
        i, (body,) = opened(scope, [term])
        inside = in_range(i, *term.args[2:])
        with suppress(Stuck):
            each = inferences.for_each(i, inside, _square(scope.assuming(inside), body))
            return use(scope, "mean_of_square_of_sum", each, **spelt_out(term, "X"))
    elif as_atom(term) is None and (parts := first_term(term)):
        with suppress(Stuck):
            return _from_parts(scope, term, *parts, _square(scope, parts[1]))
    return _by_bound(scope, term**2)


def _readings(scope: Scope, term: Term, base: Term) -> Iterator[tuple[Term, Term]]:
    """As written; then in normal form, if that could bring their sums together."""
    yield term, base
    if all(any(source.op == "sum" for source in sources_of(side)) for side in (term, base)):
        yield simplified(scope, term), simplified(scope, base)


def _as_line(term: Term, base: Term) -> tuple[Term, Term]:
    """Constants c and d with the term equal to c*base + d."""
    ours, theirs = (first_term(side) or (ONE, side, ZERO) for side in (term, base))
    scale = tidy(ours[0] / theirs[0])
    rest = tidy(term - scale * base)
    if rest.is_random:
        raise Stuck
    return scale, rest
