"""An equation between sums: bring them to one range, and compare their terms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves
from pacsym.prover.facts.normal import opened
from pacsym.prover.goals import apply_lemma, prove
from pacsym.prover.rewrites.sums import summand
from pacsym.prover.state.registry import DEEP, EQUATION
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, combination, constant, gap, whole
from pacsym.prover.symbolic.inferences import right_side
from pacsym.terms.logic import eq, in_range
from pacsym.terms.substitution import function, substitute
from pacsym.terms.term import ZERO, Term

_MAX_END_TERMS = 2
_MAX_TRIES = 6
_WORK_FOR_A_TRY = 150


@EQUATION.register("=", cost=30, depths=DEEP)
def by_reindexing(scope: Scope, formula: Term, depth: int) -> Proof:
    sums = [atom for atom in atoms(formula) if atom.op == "sum"]
    found = combination(gap(formula), sums) if formula.op == "=" and len(sums) > 1 else None
    if found is None:
        raise Stuck
    model = max(sums, key=lambda atom: sum(atom.args[2:] == other.args[2:] for other in sums))
    i, bodies = opened(scope, sums)
    choices = [
        [None] if atom is model else list(_moves(atom, body, model, i))
        for atom, body in zip(sums, bodies, strict=True)
    ]
    for moves in islice(product(*choices), _MAX_TRIES):
        with suppress(Stuck, TooLarge), scope.search.at_most(_WORK_FOR_A_TRY * depth):
            moved = [_moved(scope, atom, move, model, i) for atom, move in zip(sums, moves, strict=True)]
            return _term_by_term(
                scope, formula, list(zip(found[0].values(), moved, strict=True)), found[1], i, depth
            )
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
    _, _, low, high = atom.args
    body, values = substitute(atom.args[1], {atom.args[0]: i}), {"a": low, "b": high}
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
    below, above = constant(new_low - low), constant(new_high - high)
    if below is None or above is None:
        raise Stuck
    ends = ZERO
    if below or above:
        outer = {"a": low if below > 0 else new_low, "d": new_high if above > 0 else high}
        for sign, (b, c) in ((-1, (low, high)), (1, (new_low, new_high))):
            steps.append(apply_lemma(scope, "sum_split_twice", 0, f=summand(moved), b=b, c=c, **outer))
            ends += sign * right_side(steps[-1]).args[1]
    else:
        same = [inferences.linear(eq(*pair)) for pair in ((low, new_low), (high, new_high))]
        steps.append(inferences.congruence(moved, target, same))
    return leaves.conclude(scope, eq(atom, target + ends), *steps, work=0)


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
    each = inferences.generalize(i, inferences.discharge(inside, vanishes))
    functions = {"f": function((i,), merged), "g": function((i,), ZERO)}
    equations += [
        apply_lemma(scope, "sum_congr", 0, each, **functions, **limits),
        prove(scope, eq(rest, 0), depth),
    ]
    return leaves.conclude(scope, formula, *equations, work=0)
