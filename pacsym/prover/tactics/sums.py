"""Finite sums and products: term by term, by telescoping, and by the binomial theorem."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import instances, leaves, signs
from pacsym.prover.facts.normal import equation_for, opened, simplified, spelt_out, summand
from pacsym.prover.goals import Inequality, apply_lemma, by_comparison, by_rewriting, first, prove
from pacsym.prover.state.registry import DEEP, EQUATION, FORMULA, INEQUALITY, has_atom, has_binder
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    by_degree,
    combination,
    constant,
    expanded,
    nested_atoms,
    polynomial_term,
    replace,
    tidy,
    whole,
)
from pacsym.prover.symbolic.inferences import right_side
from pacsym.prover.tactics.antiderivatives import antiderivative, antidifference, coefficients, reduced
from pacsym.terms.domains import definedness
from pacsym.terms.logic import in_range, le
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, subterms, var

_MAX_END_TERMS = 3


@FORMULA.register(cost=30, levels=1)
def by_closed_form(scope: Scope, formula: Term, depth: int) -> Proof:
    sums = [atom for atom in nested_atoms(formula) if atom.op == "sum"]
    return first(partial(_closed_form, scope, formula, atom, depth) for atom in sums)


@EQUATION.register("=", cost=10, depths=DEEP)
def by_value_of_sum(scope: Scope, formula: Term, depth: int) -> Proof:
    """An equation with just one sum, of known terms, most likely gives its value."""
    sums = [atom for atom in nested_atoms(formula) if atom.op == "sum"]
    if len(sums) != 1 or is_unsampled(sums[0]) or any(part.op == "binomial" for part in subterms(*sums)):
        raise Stuck
    return _closed_form(scope, formula, sums[0], depth)


@EQUATION.register("=", cost=20, depths=DEEP)
def by_product_as_exp(scope: Scope, formula: Term, depth: int) -> Proof:
    """Beside a sum of logarithms, a product is best read as its exponential."""
    present = nested_atoms(formula)
    if not any(atom.op == "sum" and atom.args[1].op == "log" for atom in present):
        raise Stuck
    for atom in (atom for atom in present if atom.op == "prod"):
        lemma = apply_lemma(scope, "prod_eq_exp_sum", 0, **spelt_out(atom))
        return by_rewriting(scope, formula, atom, lemma, depth)
    raise Stuck


def _closed_form(scope: Scope, formula: Term, atom: Term, depth: int) -> Proof:
    i, (body,) = opened(scope, [atom])
    closed = antidifference(scope.assuming(in_range(i, *atom.outside)), body, i)
    lemma = apply_lemma(scope, "sum_telescope", min(depth, 1), F=function((i,), closed), **spelt_out(atom))
    return by_rewriting(scope, formula, atom, lemma, depth)


@INEQUALITY.register(cost=34, levels=1, when=has_atom("sum"))
def by_terms(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """Merge the sums over one range, and bound the merged sum from below."""
    sums = [atom for atom in atoms(goal.term) if atom.op == "sum"]
    ranges = dict.fromkeys(atom.outside for atom in sums)
    groups = [[atom for atom in sums if atom.outside == limits] for limits in ranges]
    if len(groups) > 1 and not depth:
        raise Stuck
    return first(partial(_bound_group, scope, goal, group, depth) for group in groups)


def merged_sum(scope: Scope, weights: dict[Term, Term]) -> tuple[Term, Term, list[Proof]]:
    """The index and the term of a single sum for these weighted ones, and the equations that say so."""
    i, bodies = opened(scope, list(weights))
    limits = dict(zip("ab", next(iter(weights)).args[2:], strict=True))
    merged, equations = ZERO, [scope.search.lemma("sum_zero", **limits)]
    for weight, body in zip(weights.values(), bodies, strict=True):
        functions = {"f": function((i,), body), "g": function((i,), merged)}
        equations.append(scope.search.lemma("sum_linear", c=weight, **functions, **limits))
        merged = weight * body + merged
    return i, merged, equations


def _bound_group(scope: Scope, goal: Inequality, group: list[Term], depth: int) -> Proof:
    weights, rest = or_stuck(combination(goal.term, group))
    i, merged, equations = merged_sum(scope, weights)
    low, high = group[0].outside
    for name, values in _lower_bounds(scope, goal, i, merged, low, high, rest):
        values |= {"f": function((i,), merged), "a": low, "b": high}
        with suppress(Stuck, TooLarge):
            bound = scope.search.lemma(name, **values).conclusion.args[1].args[0]
            remainder = le(0, bound + rest) if name == "sum_gt_const" else goal.about(bound + rest)
            if scope.plausible(remainder) and not scope.contradicts(definedness(bound)):
                enough = prove(scope, remainder, depth)
                fact = apply_lemma(scope, name, depth, **values)
                return leaves.conclude(scope, goal.formula, enough, fact, *equations)
    raise Stuck


def _lower_bounds(
    scope: Scope, goal: Inequality, i: Term, body: Term, low: Term, high: Term, rest: Term
) -> Iterator[tuple[str, dict[str, Term]]]:
    """Lemmas that bound the sum from below, with the values of their variables."""
    yield "sum_nonneg", {}
    if rest is not ZERO or goal.strict:
        yield "sum_gt_const" if goal.strict else "sum_ge_const", {"c": tidy(-rest / (high - low + 1))}
    if rest is ZERO and not is_unsampled(body):
        return
    for index in dict.fromkeys([*instances.indices_in_sight(scope, rest), low, high]):
        yield "term_le_sum", {"n": index}
    inside = scope.assuming(in_range(i, low, high))
    if is_unsampled(body):
        # Each term may be bounded by what the rest gains from one limit to the next.
        with suppress(Stuck, TooLarge):
            yield "sum_ge_telescope", {"F": function((i,), antidifference(inside, body, i))}
        if high.op == "var" and not is_unsampled(rest):
            yield "sum_ge_telescope", {"F": function((i,), substitute(-rest, {high: i - 1}))}
        return
    x = scope.unused(var("%x"))
    with suppress(Stuck, TooLarge):
        primitive = antiderivative(scope.assuming(in_range(x, low, high)), _at_real(inside, body, i, x), x)
        for shift in (0, -1, Fraction(-1, 2)):
            for name in ("sum_ge_telescope", "sum_ge_first_add_telescope", "sum_ge_telescope_add_last"):
                yield name, {"F": function((i,), substitute(primitive, {x: i + shift}))}
    if signs.of_term(inside, simplified(inside, body)).weak < 0:
        # A geometric bound, with as large a ratio as the goal allows.
        head = ZERO
        for skipped, name in enumerate(("sum_ge_telescope", "sum_ge_first_add_telescope")):
            start = substitute(body, {i: low + skipped})
            scale = simplified(scope, (rest + head) / start)
            yield name, {"F": function((i,), scale * body)}
            head = start


def _at_real(scope: Scope, body: Term, i: Term, x: Term) -> Term:
    term = replace(simplified(scope, body), i, x)
    if i in term.free or any(a.op in ("factorial", "binomial") and x in a.free for a in nested_atoms(term)):
        raise Stuck
    return term


@INEQUALITY.register(cost=36, levels=1, when=has_binder)
def by_factors(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """Take the logarithm of a product."""
    products = [atom for atom in nested_atoms(goal.term) if atom.op == "prod"]
    return first(partial(_product_as_exp, scope, goal, atom, depth) for atom in products)


def _product_as_exp(scope: Scope, goal: Inequality, atom: Term, depth: int) -> Proof:
    with suppress(Stuck):
        bound = apply_lemma(scope, "prod_le_exp_sum", 0, **spelt_out(atom))
        weaker = replace(goal.term, atom, right_side(bound))
        if scope.plausible(goal.about(weaker)):
            link = prove(scope.knowing([bound]), le(weaker, goal.term), 0)
            return by_comparison(scope, prove(scope, goal.about(weaker), depth + 1), link, goal.strict)
    lemma = apply_lemma(scope, "prod_eq_exp_sum", 0, **spelt_out(atom))
    return by_rewriting(scope, goal.formula, atom, lemma, depth + 1)


@EQUATION.register("=", cost=5, depths=DEEP)
def by_binomial_theorem(scope: Scope, formula: Term, depth: int) -> Proof:
    """A polynomial times the theorem's terms sums to a multiple of (x + y)^n, and end terms."""
    closed, equations = alpha_normal(formula), []
    for atom in nested_atoms(formula):
        if atom.op == "sum" and not is_unsampled(atom):
            with suppress(Stuck):
                equations.append(equation_for(scope, atom, _binomial_sum(scope, atom)))
                closed = replace(closed, atom, inferences.right_side(equations[-1]))
    if not equations:
        raise Stuck
    return inferences.transport(prove(scope, closed, depth), alpha_normal(formula), equations)


@INEQUALITY.register(cost=25, depths=DEEP, when=has_atom("sum"))
def by_binomial_theorem_in_inequality(scope: Scope, goal: Inequality, depth: int) -> Proof:
    return by_binomial_theorem(scope, goal.formula, depth)


def _bases(scope: Scope, body: Term, i: Term) -> tuple[Term, Term]:
    """The x and y for which the powers in the body are a multiple of x^i*y^(n - i)."""
    x = y = ONE
    for polynomial, k in ratio_of(body).powers.items():
        factor = polynomial_term(polynomial)
        if factor.op in ("exp", "^") and i in factor.free:
            slope = k * coefficients(factor.args[-1], i).get(1, ZERO)
            if factor.op == "exp":
                x *= app("exp", slope)
            elif (steps := constant(slope) or 0) > 0:
                x *= factor.args[0] ** steps
            else:
                y *= factor.args[0] ** -steps
    return simplified(scope, x), simplified(scope, y)


def _binomial_sum(scope: Scope, atom: Term) -> Proof:
    i, (body,) = opened(scope, [atom])
    choices = [part.args for part in atoms(body) if part.op == "binomial" and i in part.free]
    if len(choices) != 1 or i in choices[0][0].free:
        raise Stuck
    # binomial(n, i)/(i + 1) is a multiple of binomial(n + 1, i + 1).
    lift = max(by_degree(expanded(body)[1], i))
    top, bottom = choices[0]
    n, shift = top + lift, whole(lift + (bottom if i not in atoms(bottom - i) else top - bottom) - i)
    if shift is None or i in shift.free:
        raise Stuck
    low, high = (end + shift for end in atom.args[2:])
    x, y = _bases(scope, body, i)
    term = app("binomial", n, i) * x**i * y ** (n - i)
    weight = simplified(scope.assuming(in_range(i, low, high)), substitute(body, {i: i - shift}) / term)
    q, c = reduced(weight, i, lambda q: substitute(q, {i: i + 1}) * (n - i) * x - q * i * y)
    missing = [constant(count) for count in (low, n - high)]
    if i in c.free or (c is not ZERO and any(k is None or k > _MAX_END_TERMS for k in missing)):
        raise Stuck
    values = {"f": summand(atom), "Q": function((i,), q), "a": low, "b": high, "s": shift}
    return apply_lemma(scope, "binomial_sum_by_parts", 0, n=n, c=c, x=x, y=y, **values)
