"""Finite sums and products: term by term, by telescoping, and by bringing their ranges together."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import permutations

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import instances, leaves, signs
from pacsym.prover.facts.normal import equation_for, opened, simplified
from pacsym.prover.goals import Inequality, apply_lemma, by_comparison, by_rewriting, first, prove
from pacsym.prover.rewrites.sums import summand
from pacsym.prover.state.registry import DEEP, EQUATION, FORMULA, INEQUALITY, has_atom, has_binder
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import (
    atoms,
    combination,
    constant,
    nested_atoms,
    replace,
    tidy,
)
from pacsym.prover.symbolic.inferences import right_side
from pacsym.prover.tactics.antiderivatives import antiderivative, antidifference
from pacsym.terms.domains import definedness
from pacsym.terms.logic import in_range, le
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import ZERO, Term, subterms, var

_MAX_ALIGNMENTS = 2


def _rewritten(scope: Scope, formula: Term, atom: Term, lemma: Proof, depth: int) -> Proof:
    equation, formula = equation_for(scope, atom, lemma), alpha_normal(formula)
    return by_rewriting(scope, formula, replace(formula, atom, right_side(equation)), equation, depth)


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
        lemma = apply_lemma(scope, "prod_eq_exp_sum", 0, f=summand(atom), a=atom.args[2], b=atom.args[3])
        return _rewritten(scope, formula, atom, lemma, depth)
    raise Stuck


def _closed_form(scope: Scope, formula: Term, atom: Term, depth: int) -> Proof:
    _, _, low, high = atom.args
    i, (body,) = opened(scope, [atom])
    closed = antidifference(scope.assuming(in_range(i, low, high)), body, i)
    lemma = apply_lemma(
        scope, "sum_telescope", min(depth, 1), f=summand(atom), F=function((i,), closed), a=low, b=high
    )
    return _rewritten(scope, formula, atom, lemma, depth)


@FORMULA.register(cost=40, levels=1)
def by_aligning(scope: Scope, formula: Term, depth: int) -> Proof:
    """Split or shift one sum so that it has another's range."""
    if ("aligned", _MAX_ALIGNMENTS - 1) in scope.used:
        raise Stuck
    ranged = [atom for atom in nested_atoms(formula) if atom.op in ("sum", "prod")]
    pairs = [(a, b) for a, b in permutations(ranged, 2) if a.op == b.op and a.args[2:] != b.args[2:]]
    return first(
        partial(_align, scope, formula, a, *move, depth) for a, b in pairs[:4] for move in _moves(scope, a, b)
    )


@INEQUALITY.register(cost=32, depths=DEEP, when=has_binder)
def by_aligning_first(scope: Scope, goal: Inequality, depth: int) -> Proof:
    return by_aligning(scope, goal.formula, depth)


def _moves(scope: Scope, atom: Term, model: Term) -> Iterator[tuple[str, Term]]:
    (low, high), (new_low, new_high) = atom.args[2:], model.args[2:]
    if low is not new_low and scope.plausible(le(low, new_low)):
        yield "split", new_low - 1
    if low is new_low and scope.plausible(le(new_high, high)):
        yield "split", new_high
    if low is not new_low and constant((high - low) - (new_high - new_low)) is not None:
        yield "shift", low - new_low


def _align(scope: Scope, formula: Term, atom: Term, move: str, by: Term, depth: int) -> Proof:
    lemma = apply_lemma(scope, f"{atom.op}_{move}", 0, f=summand(atom), a=atom.args[2], b=atom.args[3], n=by)
    count = next(n for n in range(_MAX_ALIGNMENTS) if ("aligned", n) not in scope.used)
    return _rewritten(scope.knowing([], mark=("aligned", count)), formula, atom, lemma, depth)


@INEQUALITY.register(cost=34, levels=1, when=has_atom("sum"))
def by_terms(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """Merge the sums over one range, and bound the merged sum from below."""
    sums = [atom for atom in atoms(goal.term) if atom.op == "sum"]
    groups = [
        [atom for atom in sums if atom.args[2:] == limits]
        for limits in dict.fromkeys(a.args[2:] for a in sums)
    ]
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
    found = combination(goal.term, group)
    if found is None:
        raise Stuck
    weights, rest = found
    limits = dict(zip("ab", group[0].args[2:], strict=True))
    i, merged, equations = merged_sum(scope, weights)
    for name, values in _lower_bounds(scope, goal, i, merged, limits["a"], limits["b"], rest):
        with suppress(Stuck, TooLarge):
            instance = scope.search.lemma(name, f=function((i,), merged), **values, **limits)
            bound = instance.conclusion.args[1].args[0]
            remainder = le(0, bound + rest) if name == "sum_gt_const" else goal.about(bound + rest)
            if scope.plausible(remainder) and not scope.contradicts(definedness(bound)):
                enough = prove(scope, remainder, depth)
                fact = apply_lemma(scope, name, depth, f=function((i,), merged), **values, **limits)
                return leaves.conclude(scope, goal.formula, enough, fact, *equations, work=0)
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
        primitive = antiderivative(
            scope.assuming(in_range(x, low, high)), _at_real(simplified(inside, body), i, x), x
        )
        for shift in (0, -1, Fraction(-1, 2)):
            for name in ("sum_ge_telescope", "sum_ge_first_add_telescope", "sum_ge_telescope_add_last"):
                yield name, {"F": function((i,), substitute(primitive, {x: i + shift}))}
    if signs.of_term(inside, simplified(inside, body)).weak < 0:
        # A geometric bound, with as large a ratio as the goal allows.
        head = ZERO
        for skipped in range(2):
            start = substitute(body, {i: low + skipped})
            scale = simplified(scope, (rest + head) / start)
            yield (
                ("sum_ge_telescope", "sum_ge_first_add_telescope")[skipped],
                {"F": function((i,), scale * body)},
            )
            head = start


def _at_real(term: Term, i: Term, x: Term) -> Term:
    result = replace(term, i, x)
    if i in result.free or any(
        atom.op in ("factorial", "binomial") and x in atom.free for atom in nested_atoms(result)
    ):
        raise Stuck
    return result


@INEQUALITY.register(cost=36, levels=1, when=has_binder)
def by_factors(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """Take the logarithm of a product."""
    products = [atom for atom in nested_atoms(goal.term) if atom.op == "prod"]
    return first(partial(_product_as_exp, scope, goal, atom, depth) for atom in products)


def _product_as_exp(scope: Scope, goal: Inequality, atom: Term, depth: int) -> Proof:
    values = {"f": summand(atom), "a": atom.args[2], "b": atom.args[3]}
    with suppress(Stuck):
        bound = apply_lemma(scope, "prod_le_exp_sum", 0, **values)
        weaker = replace(goal.term, atom, right_side(bound))
        if scope.plausible(goal.about(weaker)):
            link = prove(scope.knowing([bound]), le(weaker, goal.term), 0)
            return by_comparison(scope, prove(scope, goal.about(weaker), depth + 1), link, goal.strict)
    return _rewritten(
        scope, goal.formula, atom, apply_lemma(scope, "prod_eq_exp_sum", 0, **values), depth + 1
    )
