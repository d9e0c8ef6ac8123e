"""Case splits."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.normal import normal
from pacsym.prover.facts.ranges import numeric_range
from pacsym.prover.goals import Inequality, by_cases, first, in_each_case
from pacsym.prover.rewrites.pieces import branches
from pacsym.prover.state.registry import ANALYTIC, FORMULA, INEQUALITY, SPLIT, has_atom
from pacsym.prover.state.scope import Scope, negation
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import factors_of, nested_atoms, offset
from pacsym.terms.logic import eq, le, lt
from pacsym.terms.term import Term, free_variables, subterms

_MAX_VALUES = 40
_MAX_SPLITS = 6


def _conditions(atom: Term) -> Iterator[Term]:
    """What would let the atom be rewritten, one way or the other."""
    match atom.op, atom.args:
        case "abs" | "min" | "max" | "indicator", _:
            yield branches(atom)[0][0]
        case "^", (base, exponent):
            yield from (lt(0, base), lt(base, 0), lt(0, exponent))
        case "binomial", (n, k):
            yield from (le(0, k), le(k, n))
        case "series" | "tail_summable", (index, body, _):
            powers = [part.args for part in subterms(body) if part.op == "^"]
            yield from (lt(0, base) for base, exponent in powers if index in exponent.free - base.free)
        case "sum" | "prod", (_, _, low, high):
            yield le(low - (offset(high) <= 0), high)


def _is_open(scope: Scope, condition: Term) -> bool:
    if ("case", condition) in scope.used:
        return False
    new = normal(scope, condition)[0]
    return not (signs.holds(scope, new) or signs.holds(scope, negation(new)))


def has_pieces(scope: Scope, formula: Term) -> bool:
    pieced = (a for a in (formula, *nested_atoms(formula)) if a.op not in ("sum", "prod", "binomial"))
    return any(_is_open(scope, condition) for atom in pieced for condition in _conditions(atom))


@SPLIT.register(cost=30)
def by_piece(scope: Scope, formula: Term, depth: int) -> Proof:
    """Split on the first atom that has several pieces, in the goal or else in a fact."""
    splits = sum(isinstance(mark, tuple) and mark[0] == "case" for mark in scope.used)
    formulas = [formula, *[fact.conclusion for fact in leaves.related_facts(scope, formula) if depth > 1]]
    for atom in (formula, *[atom for source in formulas for atom in nested_atoms(source)]):
        for condition in _conditions(atom):
            if (depth or atom.op == "indicator") and splits < _MAX_SPLITS and _is_open(scope, condition):
                return by_cases(scope, formula, condition, depth, mark=("case", condition))
    raise Stuck


@INEQUALITY.register(cost=20, when=has_atom("series"))
def by_piece_of_series(scope: Scope, goal: Inequality, depth: int) -> Proof:
    return by_piece(scope, goal.formula, depth)


@FORMULA.register(cost=60, levels=1)
def by_disjunction(scope: Scope, formula: Term, depth: int) -> Proof:
    """Split on a fact that offers a choice."""
    related = [fact.conclusion for fact in leaves.related_facts(scope, formula)]
    choices = [f for f in related if f.op in ("or", "implies") and ("choice", f) not in scope.used]
    return first(partial(_by_choice, scope, formula, choice, depth) for choice in choices[-2:])


def _by_choice(scope: Scope, formula: Term, choice: Term, depth: int) -> Proof:
    options = choice.args if choice.op == "or" else (choice.args[1], negation(choice.args[0]))
    proofs = in_each_case(scope, formula, options, depth, mark=("choice", choice))
    return inferences.linear(formula, next(f for f in scope.facts if f.conclusion is choice), *proofs)


@ANALYTIC.register(cost=90, levels=1)
def by_sign_of_factor(scope: Scope, goal: Inequality, depth: int) -> Proof:
    factors = factors_of(goal.term)
    if len(factors) < 2:
        raise Stuck
    factor = factors[0][0]
    condition = lt(factor, 0) if signs.of_term(scope, factor).weak < 0 else lt(0, factor)
    if not _is_open(scope, condition):
        raise Stuck
    return by_cases(scope, goal.formula, condition, depth, mark=("case", condition))


@FORMULA.register(cost=70, levels=1)
def by_small_range(scope: Scope, formula: Term, depth: int) -> Proof:
    """Try each value of an integer that has few, or its first value apart from the rest."""
    integers = [v for v in free_variables(formula) if v.is_integer and not v.parameters]
    return first(partial(_by_values, scope, formula, variable, depth) for variable in integers)


def _by_values(scope: Scope, formula: Term, variable: Term, depth: int) -> Proof:
    low, high = numeric_range(scope, variable)
    if low is None:
        raise Stuck
    start = low.value
    if high and high.value - start < _MAX_VALUES:
        values = range(int(start), int(high.value) + 1)
        proofs = in_each_case(scope, formula, [eq(variable, value) for value in values], depth)
        # Each of these makes the leaf see that no integer lies between two values.
        gaps = [inferences.linear(Term("or", (le(variable, value), lt(value, variable)))) for value in values]
        return inferences.linear(formula, low.proof, high.proof, *gaps, *proofs)
    if len(formula.free) > 2 or depth < 1:
        raise Stuck
    cases = eq(variable, start), le(start + 1, variable)
    return inferences.linear(formula, low.proof, *in_each_case(scope, formula, cases, depth))
