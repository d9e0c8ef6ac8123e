"""The laws of exp, log, square roots and powers. Each splits an atom into simpler ones."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from flint import fmpz

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.normal import by_law, equation_for, normal_right_side, spelt_out, use
from pacsym.prover.goals import apply_lemma
from pacsym.prover.state.registry import REWRITE
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    expanded,
    factors_of,
    in_order,
    offset,
    polynomial_term,
    summands,
    tidy,
    whole,
    without_squared_roots,
)
from pacsym.prover.symbolic.inferences import right_side
from pacsym.terms.logic import eq, le, lt
from pacsym.terms.term import ONE, Term, app, num

_MAX_SUMMANDS = 8
_MAX_MULTIPLE = 4
_MAX_MULTIPLE_OF_LOG = 12
_MAX_PEELED = 8
_MAX_BITS_TO_FACTOR = 60


def _remember(scope: Scope, step: Proof) -> Proof:
    """Keep the point of the graph that the author wrote: its tangent is often the idea of the step."""
    if scope.memo.get("splitting"):
        return step
    scope.memo["splitting"] = True
    try:
        step = normal_right_side(scope, step)
    finally:
        scope.memo["splitting"] = False
    atom, value = step.conclusion.args
    if atom.op == "exp":
        scope.graph[atom.args[0], value] = inferences.linear(eq(value, atom), step)
    else:
        (y,) = atom.args
        inverse = inferences.linear(eq(y, app("exp", atom)), use(scope, "exp_log", x=y))
        scope.graph[value, y] = inferences.transport(inverse, eq(y, app("exp", value)), [step])
    return step


@REWRITE.register("exp")
def rewrite_exp(scope: Scope, atom: Term) -> Proof | None:
    (exponent,) = atom.args
    plain = without_squared_roots(exponent)
    if plain is not tidy(exponent) and (same := leaves.quickly(scope, eq(exponent, plain))):
        return inferences.congruence(atom, app("exp", plain), [same])
    lemma = _split_exp(scope, exponent)
    return lemma and _remember(scope, equation_for(scope, atom, lemma))


def _split_exp(scope: Scope, exponent: Term) -> Proof | None:
    ratio = ratio_of(exponent)
    if not ratio.scale:
        return None
    if 1 < len(expanded(exponent)[0]) <= _MAX_SUMMANDS:
        pieces = summands(exponent)
        if any(k < 0 and len(p) > 1 for p, k in ratio.powers.items()):
            # Over a compound denominator, only a multiple of a logarithm is worth taking apart.
            pieces = [p for p in pieces if any(a.op == "log" for m, _ in expanded(p)[0] for a, _ in m)]
        if pieces:
            return use(scope, "exp_add", x=pieces[-1], y=tidy(exponent - pieces[-1]))
    if ratio.scale < 0:
        return use(scope, "exp_neg", x=tidy(-exponent))
    unit = tidy(exponent / ratio.scale)
    logarithm = as_atom(unit)
    is_log = logarithm is not None and logarithm.op == "log"
    if logarithm is not None and is_log and ratio.scale in (1, Fraction(1, 2)):
        return use(scope, "exp_log" if ratio.scale == 1 else "exp_half_log", x=logarithm.args[0])
    if 1 < ratio.scale.numerator <= (_MAX_MULTIPLE_OF_LOG if is_log else _MAX_MULTIPLE):
        part = unit if is_log and ratio.scale > 1 else tidy(unit / ratio.scale.denominator)
        return use(scope, "exp_add", x=part, y=tidy(exponent - part))
    return None


def _one_factor(scope: Scope, term: Term, may_vanish: bool) -> tuple[Term, int] | None:
    """A positive factor of the term (exponent 1) or of its denominator (exponent -1), unless it is all."""
    ratio = ratio_of(term)
    for polynomial, exponent in in_order(ratio.powers):
        sign = signs.of_polynomial(scope, polynomial)
        if direction := sign.weak if may_vanish and exponent > 0 else sign.strict:
            factor = polynomial_term(polynomial, direction)
            if abs(exponent) > _MAX_PEELED:  # in halves, which are alike and so are split only once
                factor = tidy(factor ** (abs(exponent) // 2))
            if tidy(term / factor) is not ONE:
                return factor, 1 if exponent > 0 else -1
    if ratio.powers and abs(ratio.scale) != 1:
        return num(abs(ratio.scale)), 1
    for part, exponent in ((ratio.scale.denominator, -1), (abs(ratio.scale.numerator), 1)):
        if part > 1 and part.bit_length() <= _MAX_BITS_TO_FACTOR:
            prime, times = fmpz(part).factor()[0]
            power = int(prime) ** (int(times) if part != prime**times else (int(times) + 1) // 2)
            if power != ratio.scale:
                return num(power), exponent
    return None


def _split_product(scope: Scope, atom: Term) -> Proof | None:
    found = _one_factor(scope, atom.args[0], may_vanish=atom.op == "sqrt")
    if found is None:
        return None
    factor, exponent = found
    rest = tidy(atom.args[0] / factor**exponent)
    return by_law(scope, atom, f"{atom.op}_{'mul' if exponent > 0 else 'div'}", x=rest, y=factor)


@REWRITE.register("log")
def rewrite_log(scope: Scope, atom: Term) -> Proof | None:
    inner = as_atom(atom.args[0])
    if inner is not None and inner.op in ("exp", "sqrt"):
        return by_law(scope, atom, f"log_{inner.op}", x=inner.args[0])
    if inner is not None and inner.op == "prod":
        lemma = apply_lemma(scope, "log_prod", 0, **spelt_out(inner))
        return inferences.linear(eq(atom, right_side(inferences.parts(lemma)[-1])), lemma)
    step = _split_product(scope, atom)
    return step and _remember(scope, step)


@REWRITE.register("sqrt")
def rewrite_sqrt(scope: Scope, atom: Term) -> Proof | None:
    inner, ratio = as_atom(atom.args[0]), ratio_of(atom.args[0])
    if inner is not None and inner.op == "exp":
        return by_law(scope, atom, "sqrt_exp", x=inner.args[0])
    squares = [factor for factor, k in factors_of(atom.args[0]) if k > 1]
    squares += [num(s) for s in range(2, 33) if ratio.scale.numerator % (s * s) == 0 and ratio.scale]
    for square in squares:
        with suppress(Stuck):
            return by_law(scope, atom, "sqrt_sq_mul", x=square, y=tidy(atom.args[0] / square**2))
    return _split_product(scope, atom)


@REWRITE.register("^")
def rewrite_power(scope: Scope, atom: Term) -> Proof | None:
    base, exponent = atom.args
    sign = signs.of_term(scope, base)
    if sign.strict == 1:
        return by_law(scope, atom, "pow_def", x=base, y=exponent)
    if sign.values == {0} and signs.holds(scope, lt(0, exponent)):
        zero = inferences.congruence(atom, num(0) ** exponent, [signs.settle(scope, eq(base, 0))])
        return inferences.chain([zero, by_law(scope, right_side(zero), "zero_pow", y=exponent)])
    lower = whole(exponent - 1)
    if lower is not None and 0 < offset(exponent) <= _MAX_MULTIPLE and signs.holds(scope, le(0, lower)):
        return by_law(scope, atom, "pow_succ", x=base, n=lower)
    half = whole(exponent / 2)
    if half is not None and half.free and not sign.weak:
        return by_law(scope, atom, "pow_two_mul", x=base, n=half)
    return None
