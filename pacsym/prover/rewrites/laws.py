"""Means that follow from what is known of a law: that it has two values, or that it is independent."""

from __future__ import annotations

from contextlib import suppress
from itertools import combinations

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import signs
from pacsym.prover.facts.family_facts import abstracted, indices_in, sources_of, two_values
from pacsym.prover.facts.normal import opened, simplified
from pacsym.prover.goals import apply_lemma
from pacsym.prover.rewrites.sums import summand
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    atoms,
    constant,
    expanded,
    in_order,
    nested_atoms,
    polynomial_term,
    product,
    raised,
    replace,
)
from pacsym.terms.logic import in_range, ne
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, var

_MAX_LISTED = 4


def by_two_values(scope: Scope, body: Term) -> Proof:
    sources = sources_of(body)
    found = two_values(scope, sources[0]) if len(sources) == 1 else None
    if found is None:
        raise Stuck
    either, a, b = found
    y = scope.unused(var("%y"))
    values = {"f": function((y,), abstracted(body, sources[0], y)), "X": sources[0], "a": a, "b": b}
    return apply_lemma(scope, "expectation_of_two_values", 0, inferences.every_outcome(either), **values)


def by_indicator(scope: Scope, body: Term) -> Proof:
    """A function of one indicator is a line in it."""
    for flag in (atom for atom in nested_atoms(body) if atom.op == "indicator" and atom.is_random):
        on, off = (replace(body, flag, value) for value in (ONE, ZERO))
        if not on.is_random and len(expanded(body)[0]) == 1:
            return apply_lemma(scope, "expectation_split", 0, Z=body, c=on - off, X=flag, Y=off)
    raise Stuck


def _families(scope: Scope, body: Term) -> list[Term]:
    stated = [fact.conclusion for fact in scope.facts if fact.conclusion.op == "independent"]
    return [family for family in stated if any(v.is_random for v in family.free & body.free)]


def _factors(body: Term) -> list[tuple[Term, int]]:
    return [(polynomial_term(p), k) for p, k in in_order(ratio_of(body).powers)]


def by_independent_pair(scope: Scope, body: Term) -> Proof:
    """A function of one member of an independent family, times a function of another."""
    for family in _families(scope, body) if len(sources_of(body)) == 2 else ():
        index, member, low, high = family.args
        count = constant(high - low + 1) or 0
        listed = [simplified(scope, low + k) for k in range(int(count))] if count <= _MAX_LISTED else []
        for m, n in combinations(listed or indices_in(body), 2):
            if signs.holds(scope, app("and", ne(m, n), in_range(m, low, high), in_range(n, low, high))):
                y = scope.unused(var("%y"))
                rules = []
                for at in (m, n):
                    source = simplified(scope, substitute(member, {index: at}))
                    images = [raised(abstracted(factor, source, y), k) for factor, k in _factors(body)]
                    rules.append([image for image in images if not image.is_random])
                if all(rules) and sum(map(len, rules)) == len(_factors(body)):
                    f, g = (function((y,), product(rule)) for rule in rules)
                    values = {"X": summand(family), "W": body, "a": low, "b": high, "m": m, "n": n}
                    with suppress(Stuck):
                        return apply_lemma(scope, "expectation_of_pair", 0, f=f, g=g, **values)
    raise Stuck


def by_independent_factors(scope: Scope, body: Term) -> Proof:
    """A product over an independent family, or the exponential of a sum over one."""
    binders = list(dict.fromkeys(map(alpha_normal, sources_of(body))))
    if not _families(scope, body) or any(binder.op not in ("sum", "prod") for binder in binders):
        raise Stuck
    if any(factor.op not in ("exp", "prod") for factor, _ in _factors(body)):
        raise Stuck
    if len({binder.args[2:] for binder in binders}) > 1:
        raise Stuck
    i, insides = opened(scope, binders)
    factors = []
    for factor, k in _factors(body):
        atom = as_atom(factor)
        if atom is None or not set(binders) & {atom, *(atoms(atom.args[0]) if atom.op == "exp" else ())}:
            raise Stuck
        for binder, inside in zip(binders, insides, strict=True):
            if atom is binder and atom.op == "prod":
                factors.append(raised(inside, k))
            elif atom.op == "exp" and binder.op == "sum" and binder in atoms(atom.args[0]):
                factors.append(app("exp", k * replace(atom.args[0], binder, inside)))
    values = {"X": function((i,), product(factors)), "a": binders[0].args[2], "b": binders[0].args[3]}
    return apply_lemma(scope, "expectation_of_product", 0, W=body, **values)
