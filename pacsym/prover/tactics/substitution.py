"""Changes of variable: a name for a repeated argument, or the inverse of an unbounded unknown."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge, atoms_of
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import signs
from pacsym.prover.facts.normal import simplified
from pacsym.prover.facts.ranges import numeric_range
from pacsym.prover.goals import Inequality, first, prove
from pacsym.prover.state.registry import ANALYTIC, has_atom
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, linear_in, nested_atoms, tidy
from pacsym.prover.tactics.monotonicity import is_smooth, movable
from pacsym.terms.logic import eq
from pacsym.terms.term import Term, var

_MAX_CHANGES = 2


def _unknowns_left(scope: Scope, term: Term) -> int:
    """How many unknowns are in the factors whose sign is not plain."""
    open_factors = [p for p in ratio_of(term).powers if len(p) > 1 and any(is_smooth(a) for a in atoms_of(p))]
    return len({x for p in open_factors for a in atoms_of(p) for x in a.free})


def _changes(scope: Scope, goal: Inequality, new: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each old variable, its value in terms of the new one, and the new one's value."""
    variables = [x for x in movable(goal.term) if x.op == "var"]
    present = nested_atoms(goal.term)
    written = [t if y.op != "var" and any(a.op == "exp" for a in atoms(y)) else y for t, y in scope.graph]
    arguments = [atom.args[0] for atom in present if atom.op in ("exp", "log", "sqrt")]
    arguments += [x / y for x in variables for y in variables if x.name < y.name]
    for argument in dict.fromkeys([*written, *arguments]):
        for x in variables if len(argument.free) > 1 and argument.free <= goal.term.free else ():
            with suppress(TooLarge):
                parts = linear_in(argument - new, x)
                if parts is None:
                    continue
                value = tidy(-parts[1] / parts[0])
                inner = _named(scope, x, value, new, argument)
                if _unknowns_left(inner, simplified(inner, goal.term)) < _unknowns_left(scope, goal.term):
                    yield x, value, argument
                    break
    for x in variables if len(variables) == 1 else ():
        if signs.of_term(scope, x).strict > 0 and numeric_range(scope, x)[1] is None:
            yield x, 1 / new, 1 / x


def _conditions(scope: Scope, x: Term, value: Term, new: Term, meaning: Term) -> tuple[Term, ...]:
    sign = signs.of_term(scope, meaning)
    known = [Term("<" if sign.strict else "<=", (0 * new, sign.weak * new))] if sign.weak else []
    return *known, eq(x, value)


def _named(scope: Scope, x: Term, value: Term, new: Term, meaning: Term) -> Scope:
    relaxed = scope.marked(("relaxed", x)).with_variable(new)
    return relaxed.assuming(*_conditions(scope, x, value, new, meaning), mark="substituted")


@ANALYTIC.register(cost=80, levels=1)
def by_substitution(scope: Scope, goal: Inequality, depth: int) -> Proof:
    if "substituted" in scope.used or not depth or not has_atom("exp", "log")(goal.term):
        raise Stuck
    new = scope.unused(var("%u"))
    changes = scope.cached(("changes", goal), lambda: [*islice(_changes(scope, goal, new), _MAX_CHANGES)])
    return first(partial(_change, scope, goal, new, change, depth) for change in changes)


def _change(scope: Scope, goal: Inequality, new: Term, change: tuple[Term, Term, Term], depth: int) -> Proof:
    x, value, meaning = change
    proof = prove(_named(scope, x, value, new, meaning), goal.formula, depth)
    for condition in _conditions(scope, x, value, new, meaning):
        proof = inferences.discharge(condition, proof)
    proof = inferences.specialize(inferences.generalize(new, proof), meaning)
    for _ in _conditions(scope, x, value, new, meaning):
        proof = inferences.modus_ponens(proof, prove(scope, proof.conclusion.args[0], 0))
    return proof
