"""An expectation is spread over sums and constant factors, where each part is known to have a mean.

More follows from what is known of a law: that it has two values, or that it is independent.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import combinations

from pacsym.kernel import Proof
from pacsym.prover.facts import signs
from pacsym.prover.facts.family_facts import indices_in, sources_of, two_values
from pacsym.prover.facts.normal import canonical, opened, simplified, spelt_out, use
from pacsym.prover.goals import apply_lemma
from pacsym.prover.state.registry import REWRITE
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    atoms,
    constant,
    expanded,
    factors_of,
    nested_atoms,
    product,
    raised,
    replace,
    split_factors,
    summands,
    tidy,
)
from pacsym.prover.symbolic.inferences import right_side
from pacsym.terms.logic import eq, in_range, ne
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, var

_MAX_SUMMANDS = 10
_MAX_LISTED = 4


def random_factor(term: Term) -> tuple[Term, Term]:
    """The constant factor, and the random one."""
    return split_factors(term, lambda atom: atom.is_random)


def first_term(term: Term) -> tuple[Term, Term, Term] | None:
    """(c, X, Y) with the term equal to c*X + Y, and X and Y simpler than it."""
    monomials, below = expanded(term)
    is_sum = 1 < len(monomials) <= _MAX_SUMMANDS and not below.is_random
    head = next(part for part in summands(term) if part.is_random) if is_sum else term
    scale, random = random_factor(head)
    return None if head is term and scale is ONE else (scale, random, tidy(term - head))


@REWRITE.register("E")
def rewrite_expectation(scope: Scope, atom: Term) -> Proof | None:
    (body,) = atom.args
    steady = scope.steady
    if not body.is_random:
        return inferences.linear(eq(atom, body), apply_lemma(steady, "expectation_constant", 0, c=body))
    equation = canonical(steady, body)
    if equation is not None and alpha_normal(right_side(equation)) is not alpha_normal(body):
        same = inferences.every_outcome(equation)
        lemma = apply_lemma(steady, "expectation_congr", 0, same, X=body, Y=right_side(equation))
        return inferences.parts(lemma)[-1]
    inner = as_atom(body)
    if inner is not None and inner.op == "indicator":
        (event,) = inner.args
        definition = use(scope, "pr_def", use(scope, "mean_of_indicator", A=event), A=event)
        return inferences.linear(eq(atom, app("Pr", event)), definition)
    if random_factor(body)[0] is ONE:
        for law in (_by_two_values, _by_indicator, _by_independent_pair, _by_independent_factors):
            with suppress(Stuck):
                return inferences.linear(eq(atom, right_side(found := law(steady, body))), found)
    if inner is not None and inner.op == "sum":
        return apply_lemma(steady, "expectation_sum", 0, **spelt_out(inner, "X"))
    for total in atoms(body) if random_factor(body)[0] is ONE and len(expanded(body)[0]) == 1 else ():
        if total.op == "sum" and total.is_random:
            values = {"W": body, "Z": tidy(body / total), **spelt_out(total, "X")}
            return apply_lemma(steady, "expectation_mul_sum", 0, **values)
    with suppress(Stuck):
        if parts := first_term(body):
            scale, random, rest = parts
            return apply_lemma(steady, "expectation_split", 0, Z=body, c=scale, X=random, Y=rest)
    return None


def _by_two_values(scope: Scope, body: Term) -> Proof:
    sources = sources_of(body)
    either, a, b = or_stuck(two_values(scope, sources[0]) if len(sources) == 1 else None)
    y = scope.unused(var("%y"))
    values = {"f": function((y,), replace(body, sources[0], y)), "X": sources[0], "a": a, "b": b}
    return apply_lemma(scope, "expectation_of_two_values", 0, inferences.every_outcome(either), **values)


def _by_indicator(scope: Scope, body: Term) -> Proof:
    """A function of one indicator is a line in it."""
    for flag in (atom for atom in nested_atoms(body) if atom.op == "indicator" and atom.is_random):
        on, off = (replace(body, flag, value) for value in (ONE, ZERO))
        if not on.is_random and len(expanded(body)[0]) == 1:
            return apply_lemma(scope, "expectation_split", 0, Z=body, c=on - off, X=flag, Y=off)
    raise Stuck


def _families(scope: Scope, body: Term) -> list[Term]:
    stated = [fact.conclusion for fact in scope.facts if fact.conclusion.op == "independent"]
    return [family for family in stated if any(v.is_random for v in family.free & body.free)]


def _by_independent_pair(scope: Scope, body: Term) -> Proof:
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
                    images = [raised(replace(factor, source, y), k) for factor, k in factors_of(body)]
                    rules.append([image for image in images if not image.is_random])
                if all(rules) and sum(map(len, rules)) == len(factors_of(body)):
                    f, g = (function((y,), product(rule)) for rule in rules)
                    values = spelt_out(family, "X") | {"W": body, "m": m, "n": n}
                    with suppress(Stuck):
                        return apply_lemma(scope, "expectation_of_pair", 0, f=f, g=g, **values)
    raise Stuck


def _by_independent_factors(scope: Scope, body: Term) -> Proof:
    """A product over an independent family, or the exponential of a sum over one."""
    binders = list(dict.fromkeys(map(alpha_normal, sources_of(body))))
    if not _families(scope, body) or any(binder.op not in ("sum", "prod") for binder in binders):
        raise Stuck
    if len({binder.outside for binder in binders}) > 1:
        raise Stuck
    if any(factor.op not in ("exp", "prod") for factor, _ in factors_of(body)):
        raise Stuck
    i, insides = opened(scope, binders)
    factors = []
    for factor, k in factors_of(body):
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
