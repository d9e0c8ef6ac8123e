"""Sums and means are spread over their terms. One of numbers joins a sum or mean of matrices if it can.

So `sum(s(i)*dot(w, x(i)), i, 1, n)` becomes `dot(w, S)`, where the claim speaks of that sum S of vectors.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.words import Word, transposed
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.rewriting import chained, congruent, restated, result
from pacsym.prover.objects.tactics.linearity import spread
from pacsym.prover.objects.tactics.normal_forms import by_laws, by_tag, terms_of
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import offset, tidy, total
from pacsym.prover.vectors.core.averages import (
    EXISTENCE,
    OF_MATRICES,
    Average,
    kind_of,
    moving_terms,
    weight_on,
)
from pacsym.prover.vectors.core.normaliser import LAWS, Normaliser
from pacsym.prover.vectors.core.words import (
    canonical,
    coefficients,
    loop_of,
    scaled,
    turns,
    word_order,
    word_term,
)
from pacsym.terms.logic import eq, equal, le, lt
from pacsym.terms.shapes import has_matrices, shape_of
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, ZERO, Term
from pacsym.theories.matrices import dot, plus, scale, times, transpose

_MATRIX_AVERAGES = tuple(OF_MATRICES.values())
_MAX_OFFSET = 2
_WORK_FOR_A_MEAN = 150


@LAWS.register("E", "has_mean", "matrix_mean", "has_matrix_mean", cost=12)
def by_random_body(normaliser: Normaliser, context: Context, mean: Term) -> Proof | None:
    average = Average(context, mean)
    bodies = normaliser.equation(context, mean.args[0])
    return bodies and average.with_body(mean, bodies)


@LAWS.register("Pr", cost=12)
def by_random_event(normaliser: Normaliser, context: Context, chance: Term) -> Proof | None:
    events = normaliser.equation(context, chance.args[0]) if context.steady is context else None
    return events and apply(
        context, "pr_alike", inferences.every_outcome(events), A=chance.args[0], B=result(events)
    )


def _is_known(average: Average, body: Term, depth: int = 1) -> bool:
    """That the average of this body exists."""
    if average.op not in EXISTENCE:
        return True
    with suppress(*FAILURES), average.context.search.at_most(_WORK_FOR_A_MEAN):
        return bool(average.context.condition(average.existence(body), depth))
    return False


def _spread_mean(context: Context, parts: list[tuple[Term, Term]], constant: Term) -> Proof:
    """As `spread`, for E."""
    equation = apply(
        context,
        "expectation_constant",
        context.record(apply(context, "mean_of_constant", c=constant)),
        c=constant,
    )
    for weight, body in parts:
        rest = equation.conclusion.args[0]
        context.record(apply(context, "mean_of_combination", c=weight, X=body, Y=rest.args[0]))
        step = apply(context, "expectation_linear", c=weight, X=body, Y=rest.args[0])
        whole, (first, _) = step.conclusion.args[0], step.conclusion.args[1].args
        equation = inferences.transport(step, eq(whole, first + result(equation)), [equation])
    return equation


@LAWS.register(*OF_MATRICES, cost=20)
def by_linearity(normaliser: Normaliser, context: Context, term: Term) -> Proof | None:
    average = Average(context, term)
    body = average.body(term)
    written, constant = terms_of(body, average.moves)
    if len(written) == 1 and written[0][0] is ONE and constant is ZERO:
        is_tidy = written[0][1] is alpha_normal(body)
        return (
            None
            if is_tidy
            else average.with_body(term, normaliser.restate(average.inner, eq(body, written[0][1])))
        )
    parts = [part for part in written if _is_known(average, part[1])]
    if rest := [weight * monomial for weight, monomial in written if (weight, monomial) not in parts]:
        if not parts and constant is ZERO:
            return None
        parts.append((ONE, tidy(total(rest))))  # These have a mean only together.
    if average.op == "sum" and constant is not ZERO and not context.maybe(le(term.args[2] - 1, term.args[3])):
        parts, constant = [*parts, (constant, ONE)], ZERO
    if average.op == "E":
        equation = _spread_mean(context, parts, constant)
    else:
        equation = spread(context, term, average.inner, list(parts), constant)
    merged = average.body(equation.conclusion.args[0])
    return chained([average.with_body(term, normaliser.restate(average.inner, eq(body, merged))), equation])


def inner_product_with(average: Average, weight: Term, body: Term) -> Proof:
    """`dot(Z, average of the body) = average of dot(Z, body)`."""
    name = f"{OF_MATRICES[average.op]}_def"
    return apply(average.context, name, Z=weight, A=average.value(body), **average.domain)


def _granted(average: Average, mean: Term) -> Iterator[Term]:
    """The mean of the one matrix that moves in an inner product, if that is known to exist."""
    body = average.body(mean)
    moving = (
        [m for m, _ in loop_of(body) if average.moves(m)]
        if body.op == "dot" and average.op in EXISTENCE
        else []
    )
    if len(moving) == 1 and _is_known(average, moving[0], moving[0].op == "matrix_sum"):
        yield average.of(moving[0])


@LAWS.register(*OF_MATRICES, cost=30, when=has_matrices)
def by_joining(normaliser: Normaliser, context: Context, term: Term) -> Proof | None:
    average = Average(context, term)
    alike = [known for known in normaliser.averages if kind_of(known) == kind_of(term)]
    for known in (*alike, *_granted(average, term)):
        body, matrix = average.body(term), average.body(known)
        if known.free <= {*context.variables} and (weight := weight_on(body, matrix, average.moves)):
            with suppress(*FAILURES):  # The matrix may have other terms too.
                same = average.with_body(term, normaliser.expand(average.inner, body, dot(weight, matrix)))
                law = inner_product_with(average, weight, matrix)
                return chained([same, inferences.linear(eq(result(same), dot(weight, known)), law)])
    return None


@LAWS.register("E", "matrix_mean", "matrix_mean_over", cost=40, when=has_matrices)
def by_swapping_with_sum(_: Normaliser, context: Context, mean: Term) -> Proof | None:
    average = Average(context, mean)
    if (body := average.body(mean)).op not in ("sum", "matrix_sum") or any(map(average.moves, body.outside)):
        return None
    family = function((*body.bound, *average.of(body).bound), body.inside[0])
    name = "expectation_sum" if mean.op == "E" else f"{mean.op}_of_sum"
    return apply(context, name, X=family, a=body.args[2], b=body.args[3], **average.domain)


@LAWS.register("mean_over", "sum_over", "matrix_mean_over", cost=18)
def by_named_law(_: Normaliser, context: Context, term: Term) -> Proof | None:
    return by_tag(context, term)


@LAWS.register("sum", "sum_over", "mean_over", "sup", cost=50, when=has_matrices)
def by_laws_of_numbers(_: Normaliser, context: Context, term: Term) -> Proof | None:
    return by_laws(context, term)


def _fused(average: Average, factor: Term, vector: Term, right: Term) -> tuple[Term, Term] | None:
    """`dot(x, w)*x` is `outer(x, x)*w`, where only x moves."""
    if factor.op != "dot" or vector.op == "identity" or shape_of(vector)[1] is not ONE:
        return None
    for first, *rest in turns(loop_of(factor)):
        is_alone = shape_of(first.term)[0] is ONE and rest and not any(average.moves(m) for m, _ in rest)
        if is_alone and _is_known(average, square := times(vector, first.term), 0):
            return square, times(word_term(tuple(rest)), right)
    return None


def _pieces(average: Average, body: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each term of the body as L*W*R, where only W moves, and has no fixed letter at either end."""
    rows, columns = shape_of(body)
    for word, factor in coefficients(body).items():
        places = [n for n, letter in enumerate(word) if average.moves(letter.matrix)]
        start, end = (places[0], places[-1] + 1) if places else (len(word), len(word))
        middle: Word = word[start:end]
        for weight, moving in moving_terms(factor, average.moves):
            left = scale(weight, word_term(word[:start], rows))
            inner, right = word_term(middle, columns), word_term(word[end:], columns)
            yield left, *(_fused(average, moving, inner, right) or (scaled(moving, inner), right))


@LAWS.register(*_MATRIX_AVERAGES, cost=20)
def by_matrix_linearity(normaliser: Normaliser, context: Context, term: Term) -> Proof | None:
    average = Average(context, term)
    body = average.body(term)
    pieces = list(_pieces(average, body))
    if [middle for _, middle, _ in pieces] == [alpha_normal(body)]:
        return None
    if not all(_is_known(average, middle) for _, middle, _ in pieces):
        return None
    equation = apply(context, f"{term.op}_zero", m=shape_of(body)[0], n=shape_of(body)[1], **average.domain)
    for left, middle, right in pieces:
        rest = equation.conclusion.args[0]
        values = {"A": average.value(middle), "B": average.value(average.body(rest)), **average.domain}
        step = apply(context, f"{term.op}_linear", L=left, R=right, **values)
        first, others = result(step).args
        equation = chained(
            [step, congruent(result(step), plus(first, result(equation)), [restated(equation, others)])]
        )
    merged = average.body(equation.conclusion.args[0])
    return chained([average.with_body(term, normaliser.expand(average.inner, body, merged)), equation])


@LAWS.register(*_MATRIX_AVERAGES, cost=25)
def by_transposing(normaliser: Normaliser, context: Context, term: Term) -> Proof | None:
    """Of a word and its transpose, only the lesser is averaged."""
    average = Average(context, term)
    body = average.body(term)
    words = list(coefficients(body))
    if len(words) != 1 or word_order(transposed(words[0])) >= word_order(words[0]):
        return None
    mirrored = canonical(transpose(body))
    law = apply(context, f"{term.op}_transpose", A=average.value(mirrored), **average.domain)
    same = average.with_body(term, normaliser.expand(average.inner, body, transpose(mirrored)))
    return chained([same, inferences.linear(equal(result(same), law.conclusion.args[0]), law)])


def _is_multiple_of_identity(term: Term) -> bool:
    body = term.args[-1] if not term.bound else term.inside[0]
    return (body.args[1] if body.op == "scale" else body).op == "identity"


@LAWS.register(*_MATRIX_AVERAGES, cost=15, when=_is_multiple_of_identity)
def by_multiple_of_identity(normaliser: Normaliser, context: Context, term: Term) -> Proof | None:
    average = Average(context, term)
    body = average.body(term)
    factor, identity = body.args if body.op == "scale" else (ONE, body)
    same = average.with_body(term, normaliser.expand(average.inner, body, scale(factor, identity)))
    law = apply(context, f"{term.op}_scale", f=average.value(factor), A=identity, **average.domain)
    return chained([same, law])


@LAWS.register("matrix_sum", cost=14)
def by_last_term(_: Normaliser, context: Context, term: Term) -> Proof | None:
    average, (low, high) = Average(context, term), term.outside
    is_short = not (high - low).free and 0 <= offset(high - low) <= 2 * _MAX_OFFSET
    if (is_short or 0 < offset(high) <= _MAX_OFFSET and high.free) and context.maybe(le(low, high)):
        return apply(context, "matrix_sum_last", A=average.value(average.body(term)), **average.domain)
    if context.maybe(lt(high, low)) if (high - low).free else offset(high - low) < 0:
        return apply(context, "matrix_sum_empty", A=average.value(average.body(term)), **average.domain)
    return None
