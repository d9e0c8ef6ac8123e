"""What is known of the inverses, determinants and transposes in sight."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.objects.core.lemmas import instance_of
from pacsym.prover.objects.core.rewriting import chained, result
from pacsym.prover.symbolic import inferences
from pacsym.prover.vectors.core.averages import Average
from pacsym.prover.vectors.core.problem import FACTS, Problem
from pacsym.prover.vectors.core.words import coefficients, word_term
from pacsym.terms.logic import equal
from pacsym.terms.shapes import shape_of
from pacsym.terms.term import ONE
from pacsym.theories.matrices import minus, outer, scale, times, transpose


@FACTS.register(cost=28, depths=(1,))
def by_updates(problem: Problem) -> Iterator[Proof]:
    """The determinant of a matrix with a term of rank one."""
    for (M,) in (term.args for term in problem.sight if term.op == "det"):
        for word, factor in coefficients(M).items():
            cut = next((n for n, letter in enumerate(word) if n and shape_of(letter.term)[0] is ONE), None)
            if cut and len(coefficients(M)) > 1:
                x, y = scale(factor, word_term(word[:cut])), transpose(word_term(word[cut:]))
                with suppress(*FAILURES):
                    A = problem.matrix(minus(M, outer(x, y)))
                    yield problem.met(instance_of(problem.search, "det_update", A=A, x=x, y=y), depth=1)


@FACTS.register(cost=29, depths=(1,))
def by_known_products(problem: Problem) -> Iterator[Proof]:
    """An equation `A*B = C` between square matrices gives one between determinants."""
    has_determinants = any(term.op == "det" for term in problem.sight)
    for (first, *rest), rule in problem.normaliser.rules.items():
        A, C = first.term, result(rule)
        if (
            rest
            and len({*shape_of(A), *shape_of(C)}) == 1
            and all(m.op != "inverse" for m, _ in (first, *rest))
        ):
            B = word_term(tuple(rest))
            product = chained(
                [problem.normaliser.expand(problem.context, times(A, B), rule.conclusion.args[0]), rule]
            )
            if has_determinants:
                yield problem.law("det_of_known_product", product, A=A, B=B, C=C)
            if C.op == "identity":
                yield problem.law("inverse_commutes", product, A=A, B=B)


@FACTS.register(cost=12, depths=(0,))
def by_transposes(problem: Problem) -> Iterator[Proof]:
    """A sum or mean of symmetric matrices is symmetric."""
    for term in problem.normaliser.averages:
        rows, columns = shape_of(term)
        if rows is not columns or rows is ONE or not term.free <= {*problem.context.variables}:
            continue
        with suppress(*FAILURES):
            average = Average(problem.context, term)
            body = average.body(term)
            same = problem.normaliser.expand(average.inner, body, transpose(body))
            mirrored = average.with_body(term, same)
            law = problem.law(f"{term.op}_transpose", A=average.value(body), **average.domain)
            yield chained([law, inferences.linear(equal(result(law), term), mirrored)])


@FACTS.register(cost=15, depths=(0, 1, 2))
def by_inverses(problem: Problem) -> Iterable[Proof]:
    """Each fact is added at once, since the next inverse may exist only by it."""
    for (A,) in (term.args for term in problem.sight if term.op == "inverse"):
        with suppress(*FAILURES):
            law = problem.law("inverse_def", A=A)
            if problem.matrix(transpose(A)) is A:
                with suppress(*FAILURES):
                    problem.add([problem.law("inverse_symmetric", A=A)])
            problem.add([law])
    return ()
