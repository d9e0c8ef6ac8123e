"""Two quick reasons for a mean: the variable is bounded, or its square has one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import leaves
from pacsym.prover.facts.family_facts import abstracted, facts_on, sources_of, two_values
from pacsym.prover.facts.normal import opened, simplified, use
from pacsym.prover.facts.ranges import thresholds
from pacsym.prover.goals import apply_lemma
from pacsym.prover.rewrites.expectations import first_term, random_factor
from pacsym.prover.rewrites.sums import summand
from pacsym.prover.state.scope import Scope, split
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import as_atom, atoms, in_order, polynomial_term, tidy
from pacsym.terms.logic import in_range, le
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, ZERO, Term, app, num, var

_TWO = num(2)


def by_bound(scope: Scope, body: Term) -> Proof:
    bound = _bound(scope, body)
    return use(scope, "mean_of_bounded", inferences.every_outcome(bound), X=body, c=_size(bound))


def _size(bound: Proof) -> Term:
    return bound.conclusion.args[1]


def _bound(scope: Scope, term: Term) -> Proof:
    """`abs(term) <= c`, for some constant c."""

    def find() -> Proof:
        scope.search.spend(0.3)
        parts, size = inferences.parts(_reason_for_bound(scope, term)), app("abs", term)
        part = next(p for p in parts if _is_bound_on(p.conclusion, alpha_normal(size)))
        return inferences.linear(le(size, _size(part)), part)

    return scope.remembered(("bound", term), find)


def _is_bound_on(formula: Term, size: Term) -> bool:
    return formula.op == "<=" and alpha_normal(formula.args[0]) is size


def _reason_for_bound(scope: Scope, term: Term) -> Proof:
    size, sources = app("abs", term), sources_of(term)
    if not sources:
        return inferences.linear(le(size, size))
    if term.op == "indicator":
        meaning = split(scope.search.lemma("indicator_def", A=term.args[0]))
        return inferences.linear(le(size, 1), _absolute(scope, term), *meaning)
    if len(sources) == 1 and (found := two_values(scope, sources[0])):
        y = scope.unused(var("%y"))
        rule = function((y,), abstracted(term, sources[0], y))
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
            each = inferences.generalize(i, inferences.discharge(in_range(i, low, high), inner))
            values = {"f": summand(term), "g": function((i,), _size(inner)), "a": low, "b": high}
            return use(scope, f"abs_{term.op}_le", each, **values)
        case "var" | "call", _:
            return _stated_bound(scope, term)
    raise Stuck


def _absolute(scope: Scope, term: Term) -> Proof:
    return scope.search.lemma("abs_def", x=term)


def _stated_bound(scope: Scope, variable: Term) -> Proof:
    size = app("abs", variable)
    facts = [f for f in facts_on(scope, variable) if {variable, size} & set(atoms(f.conclusion))]
    formulas = [fact.conclusion for fact in facts]
    ends = [end for atom in (variable, size) for end in thresholds(formulas, atom) if not end.is_random]
    if not ends:
        raise Stuck
    bound = le(size, sum((app("abs", end) for end in ends), ZERO))
    return leaves.conclude(scope, bound, *facts, *[_absolute(scope, x) for x in (variable, *ends)], work=0)


def known_means(scope: Scope, body: Term) -> list[Proof]:
    return [fact for fact in facts_on(scope, body) if fact.conclusion.op == "has_mean"]


def by_squares(scope: Scope, body: Term) -> Proof:
    """A product of two variables has a mean if their squares do, and 1 is such a variable."""
    if not any(part.op == "^" for fact in scope.facts for part in _parts_of_means(fact.conclusion)):
        raise Stuck
    if body.op == "^" and body.args[1] is _TWO:
        return _square(scope, body.args[0])
    scale, random = random_factor(body)
    powers = in_order(ratio_of(random).powers)
    if not powers or any(k < 0 for _, k in powers) or sum(k for _, k in powers) > 2:
        raise Stuck
    x = polynomial_term(powers[0][0])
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
    wanted = app("has_mean", term**2)
    return scope.remembered(
        ("square", term), lambda: inferences.linear(wanted, _reason_for_square(scope, term))
    )


def _from_parts(scope: Scope, term: Term, scale: Term, part: Term, rest: Term, known: Proof) -> Proof:
    values = {"Z": term, "c": scale, "X": part, "Y": rest}
    return apply_lemma(scope, "mean_of_square_of_parts", 0, known, _square(scope, rest), **values)


def _reason_for_square(scope: Scope, term: Term) -> Proof:
    scope.search.spend(0.3)
    if not term.is_random:
        return scope.search.lemma("mean_of_constant", c=term**2)
    for fact in known_means(scope, term):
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
            each = inferences.generalize(
                i, inferences.discharge(inside, _square(scope.assuming(inside), body))
            )
            return use(scope, "mean_of_square_of_sum", each, X=summand(term), a=term.args[2], b=term.args[3])
    elif as_atom(term) is None and (parts := first_term(term)):
        with suppress(Stuck):
            return _from_parts(scope, term, *parts, _square(scope, parts[1]))
    return by_bound(scope, term**2)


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
