"""Brings sums or products to one range. In an equation between sums, it then compares their terms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves
from pacsym.prover.facts.normal import normal, opened, spelt_out, summand
from pacsym.prover.goals import Inequality, apply_lemma, by_rewriting, first, prove
from pacsym.prover.state.registry import DEEP, EQUATION, FORMULA, INEQUALITY, WRITTEN, has_binder
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, combination, constant, gap, nested_atoms, whole
from pacsym.prover.symbolic.inferences import right_side
from pacsym.terms.logic import eq, in_range, le
from pacsym.terms.substitution import function, substitute
from pacsym.terms.term import RELATIONS, ZERO, Term

_MAX_END_TERMS = 2
_MAX_TRIES = 6
_WORK_FOR_A_TRY = 150
_WORK = 450
_MAX_ALIGNMENTS = 2


@EQUATION.register("=", cost=30, depths=DEEP)
def by_reindexing(scope: Scope, formula: Term, depth: int) -> Proof:
    sums = [atom for atom in atoms(formula) if atom.op == "sum"]
    weights, rest = or_stuck(combination(gap(formula), sums) if formula.op == "=" and len(sums) > 1 else None)
    model = max(sums, key=lambda atom: sum(atom.args[2:] == other.args[2:] for other in sums))
    i, bodies = opened(scope, sums)
    choices = [
        [None] if atom is model else list(_moves(atom, body, model, i))
        for atom, body in zip(sums, bodies, strict=True)
    ]
    for moves in islice(product(*choices), _MAX_TRIES):
        with suppress(Stuck, TooLarge), scope.search.at_most(_WORK_FOR_A_TRY * depth):
            moved = [_moved(scope, atom, move, model, i) for atom, move in zip(sums, moves, strict=True)]
            parts = list(zip(weights.values(), moved, strict=True))
            return _term_by_term(scope, formula, parts, rest, i, depth)
    raise Stuck


def _moves(atom: Term, body: Term, model: Term, i: Term) -> Iterator[Term | None]:
    """What to put for the index. None changes nothing, and the index itself swaps two nested sums."""
    (low, high), (new_low, new_high) = atom.args[2:], model.args[2:]
    if body.op == "sum" and body.args[2:] == model.args[2:]:
        yield i
    excess = constant(high - low - (new_high - new_low))
    if excess is not None and abs(excess) <= _MAX_END_TERMS:
        for shift in dict.fromkeys([whole(high - new_high), whole(low - new_low)]):
            yield None if shift in (None, ZERO) else i + shift
        mirrors = [whole(low + new_high), whole(high + new_low)]
        yield from (mirror - i for mirror in dict.fromkeys(mirrors) if mirror)


def _moved(scope: Scope, atom: Term, move: Term | None, model: Term, i: Term) -> Proof:
    """The atom as a sum over the model's range, plus some end terms."""
    body, values = substitute(atom.args[1], {atom.args[0]: i}), {"a": atom.args[2], "b": atom.args[3]}
    steps = []
    if move is i:
        j, (inner,) = opened(scope.with_variable(i), [body])
        limits = dict(zip("cd", body.args[2:], strict=True))
        steps.append(apply_lemma(scope, "sum_swap", 0, f=function((i, j), inner), **values, **limits))
    elif move is not None:
        name, n = ("sum_shift", move.args[1]) if move.op == "+" else ("sum_reverse", move.args[0])
        steps.append(apply_lemma(scope, name, 0, f=summand(atom), n=n, **values))
    moved = right_side(steps[0]) if steps else atom
    target = moved.with_args((*moved.args[:2], *model.args[2:]))
    (low, high), (new_low, new_high) = moved.args[2:], target.args[2:]
    below, above = or_stuck(constant(new_low - low)), or_stuck(constant(new_high - high))
    ends = ZERO
    if below or above:
        outer = {"a": low if below > 0 else new_low, "d": new_high if above > 0 else high}
        for sign, (b, c) in ((-1, (low, high)), (1, (new_low, new_high))):
            steps.append(apply_lemma(scope, "sum_split_twice", 0, f=summand(moved), b=b, c=c, **outer))
            ends += sign * right_side(steps[-1]).args[1]
    else:
        same = [inferences.linear(eq(*pair)) for pair in ((low, new_low), (high, new_high))]
        steps.append(inferences.congruence(moved, target, same))
    return leaves.conclude(scope, eq(atom, target + ends), *steps)


def _term_by_term(
    scope: Scope, formula: Term, parts: list[tuple[Term, Proof]], rest: Term, i: Term, depth: int
) -> Proof:
    low, high = right_side(parts[0][1]).args[0].args[2:]
    limits = {"a": low, "b": high}
    merged, equations = ZERO, [scope.search.lemma("sum_zero", **limits)]
    for weight, moved in parts:
        target, ends = right_side(moved).args
        functions = {"f": summand(target), "g": function((i,), merged)}
        # The last step is linear, so it cannot multiply an equation by the weight itself.
        atom, value = moved.conclusion.args
        equations.append(inferences.congruence(weight * atom, weight * value, [moved]))
        equations.append(scope.search.lemma("sum_linear", c=weight, **functions, **limits))
        merged = weight * substitute(target.args[1], {target.args[0]: i}) + merged
        rest += weight * ends
    inside = in_range(i, low, high)
    vanishes = prove(scope.assuming(inside, mark="summand"), eq(merged, 0), depth)
    each = inferences.for_each(i, inside, vanishes)
    functions = {"f": function((i,), merged), "g": function((i,), ZERO)}
    equations.append(apply_lemma(scope, "sum_congr", 0, each, **functions, **limits))
    return leaves.conclude(scope, formula, *equations, prove(scope, eq(rest, 0), depth))


@WRITTEN.register(*RELATIONS, cost=30, depths=(0,), work=_WORK)
def by_early_reindexing(scope: Scope, goal: Term, _: int) -> Proof:
    new, used = normal(scope, goal)
    return inferences.transport(by_reindexing(scope, new, 1), goal, used)


@FORMULA.register(cost=40, levels=1)
def by_aligning(scope: Scope, formula: Term, depth: int) -> Proof:
    """Split or shift one sum so that it has another's range."""
    if ("aligned", _MAX_ALIGNMENTS - 1) in scope.used:
        raise Stuck
    ranged = [atom for atom in nested_atoms(formula) if atom.op in ("sum", "prod")]
    pairs = [(a, b) for a, b in permutations(ranged, 2) if a.op == b.op and a.args[2:] != b.args[2:]]
    moves = ((a, *move) for a, b in pairs[:4] for move in _alignments(scope, a, b))
    return first(partial(_align, scope, formula, *move, depth) for move in moves)


@INEQUALITY.register(cost=32, depths=DEEP, when=has_binder)
def by_aligning_first(scope: Scope, goal: Inequality, depth: int) -> Proof:
    return by_aligning(scope, goal.formula, depth)


def _alignments(scope: Scope, atom: Term, model: Term) -> Iterator[tuple[str, Term]]:
    (low, high), (new_low, new_high) = atom.args[2:], model.args[2:]
    if low is not new_low and scope.plausible(le(low, new_low)):
        yield "split", new_low - 1
    if low is new_low and scope.plausible(le(new_high, high)):
        yield "split", new_high
    if low is not new_low and constant((high - low) - (new_high - new_low)) is not None:
        yield "shift", low - new_low


def _align(scope: Scope, formula: Term, atom: Term, move: str, by: Term, depth: int) -> Proof:
    lemma = apply_lemma(scope, f"{atom.op}_{move}", 0, n=by, **spelt_out(atom))
    count = next(n for n in range(_MAX_ALIGNMENTS) if ("aligned", n) not in scope.used)
    return by_rewriting(scope.marked(("aligned", count)), formula, atom, lemma, depth)
