"""Finite sums and products: end terms come off, and constants come out."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import signs
from pacsym.prover.facts.family_facts import indices_in, learn_moments
from pacsym.prover.facts.instances import instances_at, rule_of_fact
from pacsym.prover.facts.normal import canonical, equation_for, opened, use
from pacsym.prover.state.registry import LOCAL_REWRITE, REWRITE
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    constant,
    expanded,
    in_order,
    offset,
    polynomial_term,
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


def summand(binder: Term) -> Term:
    """The body, as the value of a lemma's function."""
    return function(binder.args[:1], binder.args[1])


def _ends(scope: Scope, atom: Term) -> Proof | None:
    _, _, low, high = atom.args
    values = {"f": summand(atom), "a": low, "b": high}
    if signs.holds(scope, lt(high, low)):
        return equation_for(scope, atom, use(scope, f"{atom.op}_empty", **values))
    length = constant(high - low)
    short = length is not None and length < _MAX_UNROLLED
    if (short or (high.free and 0 < offset(high) <= _MAX_OFFSET)) and signs.holds(scope, le(low, high)):
        return equation_for(scope, atom, use(scope, f"{atom.op}_last", **values))
    return None


def _canonical_body(scope: Scope, atom: Term) -> Proof | None:
    _, _, low, high = atom.args
    i, (body,) = opened(scope, [atom])
    inside = in_range(i, low, high)
    inner = scope.assuming(inside, mark="summand")
    learn_moments(inner, body, i)
    equation = canonical(inner, body)
    if equation is None or alpha_normal(right_side(equation)) is alpha_normal(body):
        return None
    termwise = inferences.generalize(i, inferences.discharge(inside, equation))
    values = {"f": summand(atom), "g": function((i,), right_side(equation)), "a": low, "b": high}
    return equation_for(scope, atom, use(scope, f"{atom.op}_congr", termwise, **values))


def factored(term: Term, index: Term) -> tuple[Term, Term]:
    """The factor that does not depend on the index, and the one that does."""
    return split_factors(term, lambda atom: index in atom.free)


def _linearity(scope: Scope, atom: Term) -> Proof | None:
    _, _, low, high = atom.args
    i, (body,) = opened(scope, [atom])
    if i not in body.free:
        return equation_for(scope, atom, use(scope, "sum_const", c=body, a=low, b=high))
    fixed, moving = factored(body, i)
    if fixed is not ONE:
        name, split, values = "sum_const_mul", fixed * moving, {"c": fixed, "f": function((i,), moving)}
    elif 1 < len(expanded(body)[0]) <= _MAX_SUMMANDS and i not in expanded(body)[1].free:
        first, *others = summands(body)
        rest = tidy(total(others))
        name, split, values = "sum_add", first + rest, {"f": function((i,), first), "g": function((i,), rest)}
    else:
        return None
    inside = in_range(i, low, high)
    same = signs.by_algebra(scope.assuming(inside), Term("=", (body, split)))
    termwise = inferences.generalize(i, inferences.discharge(inside, same))
    bodies = {"f": summand(atom), "g": function((i,), split)}
    rearranged = equation_for(scope, atom, use(scope, "sum_congr", termwise, a=low, b=high, **bodies))
    spread = equation_for(scope, right_side(rearranged), use(scope, name, a=low, b=high, **values))
    return inferences.chain([rearranged, spread])


def _special_indices(body: Term, i: Term) -> list[Term]:
    """Where a term may differ from the rest: on the diagonal of a mixed moment, or where a test says so."""
    found: list[Term | None] = []
    for part in subterms(body):
        if part.op == "E" and i in indices_in(part):
            found += indices_in(part)
        elif part.op in ("=", "!=") and i in part.free:
            found.append(root(part.args[1] - part.args[0], i))
    return [
        n
        for n in dict.fromkeys(found)
        if n and n.is_integer and n.free <= body.free - {i} and not n.is_random
    ]


def _odd_term_out(scope: Scope, atom: Term) -> Proof | None:
    _, _, low, high = atom.args
    i, (body,) = opened(scope, [atom])
    inside = in_range(i, low, high)
    for n in _special_indices(body, i):
        if not signs.holds(scope, in_range(n, low, high)):
            continue
        elsewhere = scope.assuming(inside, ne(i, n), mark="summand")
        learn_moments(elsewhere, body, i)
        equation = canonical(elsewhere, body)
        if equation is not None and alpha_normal(right_side(equation)) is not alpha_normal(body):
            others = inferences.discharge(inside, inferences.discharge(ne(i, n), equation))
            values = {"f": summand(atom), "g": function((i,), right_side(equation)), "a": low, "b": high}
            lemma = use(scope, "sum_except", inferences.generalize(i, others), n=n, **values)
            return equation_for(scope, atom, lemma)
    return None


@REWRITE.register("sum")
def rewrite_sum(scope: Scope, atom: Term) -> Proof | None:
    return (
        _ends(scope, atom)
        or _canonical_body(scope, atom)
        or _linearity(scope, atom)
        or _odd_term_out(scope, atom)
    )


def _factor_by_factor(scope: Scope, atom: Term) -> Proof | None:
    """Constants and exponentials come out of a product, and so does each of several unknown factors."""
    _, _, low, high = atom.args
    i, (body,) = opened(scope, [atom])
    inside, limits = in_range(i, low, high), {"a": low, "b": high}
    if i not in body.free:
        return None
    if (inner := as_atom(body)) is not None:
        if inner.op != "exp":
            return None
        return equation_for(scope, atom, use(scope, "prod_exp", f=function((i,), inner.args[0]), **limits))

    def by_terms(name: str, relation: Term, **bodies: Term) -> Proof:
        each = inferences.discharge(inside, signs.by_algebra(scope.assuming(inside), relation))
        functions = {letter: function((i,), term) for letter, term in bodies.items()}
        return equation_for(
            scope, atom, use(scope, name, inferences.generalize(i, each), **functions, **limits)
        )

    factors = [(polynomial_term(p), k) for p, k in in_order(ratio_of(body).powers)]
    # A factor such as 1 - i/n must stay whole, or its sign and size are lost.
    plain = all(as_atom(f) for f, _ in factors if i in f.free)
    parts = [factored(body, i)[0]] if plain else []
    parts += [f ** (1 if k > 0 else -1) for f, k in factors if f.op == "exp" or (plain and is_unsampled(f))]
    part = next((tidy(part) for part in parts if part is not ONE), None)
    if part is None:
        return None
    if (rest := tidy(body / part)) is not ONE:
        return by_terms("prod_of_parts", eq(body, part * rest), h=body, f=part, g=rest)
    if factors[0][1] < 0:
        return by_terms("prod_inverse", eq(body * factors[0][0], 1), f=body, g=factors[0][0])
    return None


@REWRITE.register("prod")
def rewrite_product(scope: Scope, atom: Term) -> Proof | None:
    index, body, low, high = atom.args
    if index not in body.free and signs.holds(scope, le(low - 1, high)):
        with suppress(Stuck):
            return equation_for(scope, atom, use(scope, "prod_const", c=body, a=low, b=high))
    return _ends(scope, atom) or _canonical_body(scope, atom) or _factor_by_factor(scope, atom)


@REWRITE.register("maximum", "minimum")
def rewrite_extreme(scope: Scope, atom: Term) -> Proof | None:
    """A maximum or a minimum is the value at a best index."""
    return equation_for(
        scope, atom, use(scope, f"{atom.op}_def", f=summand(atom), a=atom.args[2], b=atom.args[3])
    )


@LOCAL_REWRITE.register("call", "Pr", "E")
def stated_value(scope: Scope, atom: Term) -> Proof | None:
    """Inside a sum, a member of a family gives way to the plain value that a quantified fact states."""
    for fact in instances_at(scope, atom) if "summand" in scope.used else ():
        equation = rule_of_fact(fact.conclusion).conclusion
        if (
            equation.op == "="
            and alpha_normal(equation.args[0]) is alpha_normal(atom)
            and not is_unsampled(equation.args[1])
        ):
            with suppress(Stuck):
                while fact.conclusion.op == "implies":
                    fact = inferences.modus_ponens(fact, signs.settle(scope, fact.conclusion.args[0]))
                return inferences.linear(eq(atom, equation.args[1]), fact)
    return None
