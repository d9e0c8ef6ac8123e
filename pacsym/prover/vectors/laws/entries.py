"""The unit vectors are orthonormal, which gives the entries of a matrix that is a table of them."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.kernel.words import Letter
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.lookup import meanings
from pacsym.prover.objects.core.rewriting import chained, result
from pacsym.prover.state.search_state import or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, constant, tidy
from pacsym.prover.vectors.core.averages import Average
from pacsym.prover.vectors.core.normaliser import LAWS, Normaliser
from pacsym.prover.vectors.core.words import cofactor, is_table, loop_of
from pacsym.prover.vectors.laws.averages import inner_product_with
from pacsym.terms.logic import eq, ne
from pacsym.terms.shapes import has_matrices
from pacsym.terms.term import ONE, ZERO, Term
from pacsym.theories.matrices import dot


@LAWS.register("dot", cost=30)
def by_basis(_: Normaliser, context: Context, atom: Term) -> Proof | None:
    one, other = atom.args
    if one.op == other.op == "identity":
        return apply(context, "trace_identity", d=one.args[0])
    if not one.op == other.op == "unit":
        return None
    (i, d), j = one.args, other.args[0]
    law = apply(context, "unit_def", i=i, j=j, d=d)
    facts = [law, *meanings(context.search, result(law))]
    if constant(i - j) == 0:
        return inferences.linear(eq(atom, ONE), *facts)
    apart = context.maybe(ne(i, j))
    return apart and inferences.linear(eq(atom, ZERO), *facts, apart)


@LAWS.register("dot", cost=40)
def by_table(normaliser: Normaliser, context: Context, atom: Term) -> Proof | None:
    for table in (m for m, _ in loop_of(atom) if is_table(m) and m not in normaliser.averages):
        average = Average(context, table)
        weight = or_stuck(cofactor([atom], (Letter(table, False),), lambda _: False))
        spread = inner_product_with(average, weight, average.body(table))
        return chained([normaliser.expand(context, atom, dot(weight, table)), spread])
    return None


@LAWS.register("sum", cost=25, when=has_matrices)
def by_one_term(normaliser: Normaliser, context: Context, total: Term) -> Proof | None:
    """Only the term at i is left of a sum whose terms have the factor `unit(j, d)[i]`."""
    average = Average(context, total)
    body, j = average.body(total), average.inner.opened
    for factor in (
        atom for atom in atoms(body) if atom.op == "dot" and {arg.op for arg in atom.args} == {"unit"}
    ):
        d, others = factor.args[0].args[1], [unit.args[0] for unit in factor.args if unit.args[0] is not j]
        rest = tidy(body / factor)
        if len(others) == 1 and total.outside == (ONE, d) and not average.moves(others[0]):
            law = apply(context, "sum_along_unit", f=average.value(rest), i=others[0], d=d)
            same = normaliser.expand(average.inner, body, average.body(law.conclusion.args[0]))
            return chained([average.with_body(total, same), law])
    return None
