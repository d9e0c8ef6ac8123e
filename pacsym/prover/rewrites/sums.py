"""Finite sums and products: end terms come off, and constants come out."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts import signs
from pacsym.prover.facts.family_facts import indices_in, learn_moments
from pacsym.prover.facts.instances import instances_at, rule_of_fact, unconditional
from pacsym.prover.facts.normal import by_law, canonical, opened, spelt_out
from pacsym.prover.state.registry import LOCAL_REWRITE, REWRITE
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    constant,
    expanded,
    factors_of,
    offset,
    root,
    split_factors,
    summands,
    tidy,
    total,
)
from pacsym.prover.symbolic.inferences import right_side
from pacsym.terms.logic import eq, in_range, le, lt, ne
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, Term, subterms

_MAX_UNROLLED = 12
_MAX_OFFSET = 3
_MAX_SUMMANDS = 10


def _ends(scope: Scope, atom: Term) -> Proof | None:
    low, high = atom.outside
    if signs.holds(scope, lt(high, low)):
        return by_law(scope, atom, f"{atom.op}_empty", **spelt_out(atom))
    length = constant(high - low)
    short = length is not None and length < _MAX_UNROLLED
    if (short or (high.free and 0 < offset(high) <= _MAX_OFFSET)) and signs.holds(scope, le(low, high)):
        return by_law(scope, atom, f"{atom.op}_last", **spelt_out(atom))
    return None


def _with_normal_terms(scope: Scope, atom: Term, n: Term | None = None) -> Proof | None:
    """With each term in normal form; or each but the one at `n`, which then comes out."""
    i, (body,) = opened(scope, [atom])
    conditions = [in_range(i, *atom.outside), ne(i, n)] if n else [in_range(i, *atom.outside)]
    inner = scope.assuming(*conditions, mark="summand")
    learn_moments(inner, body, i)
    each = canonical(inner, body)
    if each is None or alpha_normal(right_side(each)) is alpha_normal(body):
        return None
    values = spelt_out(atom) | {"g": function((i,), right_side(each))}
    for condition in reversed(conditions):
        each = inferences.discharge(condition, each)
    name, values = ("sum_except", values | {"n": n}) if n else (f"{atom.op}_congr", values)
    return by_law(scope, atom, name, inferences.generalize(i, each), **values)


def _by_identity(scope: Scope, atom: Term, name: str, i: Term, identity: Term, **bodies: Term) -> Proof:
    """By a lemma whose functions are these bodies, and which needs an identity between them."""
    inside = in_range(i, *atom.outside)
    each = inferences.for_each(i, inside, signs.by_algebra(scope.assuming(inside), identity))
    functions = {letter: function((i,), term) for letter, term in bodies.items()}
    return by_law(scope, atom, name, each, a=atom.args[2], b=atom.args[3], **functions)


def factored(term: Term, index: Term) -> tuple[Term, Term]:
    """The factor that does not depend on the index, and the one that does."""
    return split_factors(term, lambda atom: index in atom.free)


def _linearity(scope: Scope, atom: Term) -> Proof | None:
    _, _, low, high = atom.args
    i, (body,) = opened(scope, [atom])
    if i not in body.free:
        return by_law(scope, atom, "sum_const", c=body, a=low, b=high)
    fixed, moving = factored(body, i)
    if fixed is not ONE:
        name, split, values = "sum_const_mul", fixed * moving, {"c": fixed, "f": function((i,), moving)}
    elif 1 < len(expanded(body)[0]) <= _MAX_SUMMANDS and i not in expanded(body)[1].free:
        first, *others = summands(body)
        rest = tidy(total(others))
        name, split, values = "sum_add", first + rest, {"f": function((i,), first), "g": function((i,), rest)}
    else:
        return None
    rearranged = _by_identity(scope, atom, "sum_congr", i, eq(body, split), f=body, g=split)
    spread = by_law(scope, right_side(rearranged), name, a=low, b=high, **values)
    return inferences.chain([rearranged, spread])


def _special_indices(body: Term, i: Term) -> list[Term]:
    """Where a term may differ from the rest: on the diagonal of a mixed moment, or where a test says so."""
    found: list[Term | None] = []
    for part in subterms(body):
        if part.op == "E" and i in indices_in(part):
            found += indices_in(part)
        elif part.op in ("=", "!=") and i in part.free:
            found.append(root(part.args[1] - part.args[0], i))
    others = [n for n in dict.fromkeys(found) if n and n.free <= body.free - {i}]
    return [n for n in others if n.is_integer and not n.is_random]


def _odd_term_out(scope: Scope, atom: Term) -> Proof | None:
    i, (body,) = opened(scope, [atom])
    odd = (n for n in _special_indices(body, i) if signs.holds(scope, in_range(n, *atom.outside)))
    return next(filter(None, (_with_normal_terms(scope, atom, n) for n in odd)), None)


@REWRITE.register("sum")
def rewrite_sum(scope: Scope, atom: Term) -> Proof | None:
    return (
        _ends(scope, atom)
        or _with_normal_terms(scope, atom)
        or _linearity(scope, atom)
        or _odd_term_out(scope, atom)
    )


def _factor_by_factor(scope: Scope, atom: Term) -> Proof | None:
    """Constants and exponentials come out of a product, and so does each of several unknown factors."""
    _, _, low, high = atom.args
    i, (body,) = opened(scope, [atom])
    if i not in body.free:
        return None
    if (inner := as_atom(body)) is not None:
        if inner.op != "exp":
            return None
        return by_law(scope, atom, "prod_exp", f=function((i,), inner.args[0]), a=low, b=high)

    factors = factors_of(body)
    # A factor such as 1 - i/n must stay whole, or its sign and size are lost.
    plain = all(as_atom(f) for f, _ in factors if i in f.free)
    parts = [factored(body, i)[0]] if plain else []
    parts += [f ** (1 if k > 0 else -1) for f, k in factors if f.op == "exp" or (plain and is_unsampled(f))]
    part = next((tidy(part) for part in parts if part is not ONE), None)
    if part is None:
        return None
    if (rest := tidy(body / part)) is not ONE:
        return _by_identity(scope, atom, "prod_of_parts", i, eq(body, part * rest), h=body, f=part, g=rest)
    if factors[0][1] < 0:
        divisor = factors[0][0]
        return _by_identity(scope, atom, "prod_inverse", i, eq(body * divisor, 1), f=body, g=divisor)
    return None


@REWRITE.register("prod")
def rewrite_product(scope: Scope, atom: Term) -> Proof | None:
    index, body, low, high = atom.args
    if index not in body.free and signs.holds(scope, le(low - 1, high)):
        with suppress(Stuck):
            return by_law(scope, atom, "prod_const", c=body, a=low, b=high)
    return _ends(scope, atom) or _with_normal_terms(scope, atom) or _factor_by_factor(scope, atom)


@REWRITE.register("maximum", "minimum")
def rewrite_extreme(scope: Scope, atom: Term) -> Proof | None:
    """A maximum or a minimum is the value at a best index."""
    return by_law(scope, atom, f"{atom.op}_def", **spelt_out(atom))


@LOCAL_REWRITE.register("call", "Pr", "E")
def stated_value(scope: Scope, atom: Term) -> Proof | None:
    """Inside a sum, a member of a family gives way to the plain value that a quantified fact states."""
    for fact in instances_at(scope, atom) if "summand" in scope.used else ():
        equation = rule_of_fact(fact.conclusion).conclusion
        is_on_atom = equation.op == "=" and alpha_normal(equation.args[0]) is alpha_normal(atom)
        if is_on_atom and not is_unsampled(value := equation.args[1]):
            with suppress(Stuck):
                return inferences.linear(eq(atom, value), unconditional(fact, partial(signs.settle, scope)))
    return None
