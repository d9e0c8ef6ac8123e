"""Inner products are spread over words, and the words are rewritten by the equations that are known."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.kernel.words import Letter, Word, expansion
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.rewriting import chained, congruent, result
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, tidy, whole
from pacsym.prover.vectors.core.matrices import matrix_step
from pacsym.prover.vectors.core.normaliser import LAWS, Normaliser
from pacsym.prover.vectors.core.words import (
    Rank,
    around,
    loop_of,
    trace_of,
    turns,
    word_order,
)
from pacsym.terms.logic import eq
from pacsym.terms.shapes import has_matrices, is_matrix
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import OUTCOME_BINDERS, RELATIONS, Term
from pacsym.theories.matrices import trace


@LAWS.register("call", cost=5)
def by_definition_of_function(normaliser: Normaliser, _: Context, call: Term) -> Proof | None:
    equation = normaliser.functions.get(call.args[0])
    for argument in call.args[1:] if equation else ():
        equation = equation and inferences.specialize(equation, argument)
    return equation


@LAWS.register("dot", cost=10)
def by_bilinearity(normaliser: Normaliser, context: Context, product: Term) -> Proof | None:
    spread = tidy(expansion(product))
    return None if spread is alpha_normal(product) else normaliser.expand(context, product, spread)


def _unflagged(normaliser: Normaliser, word: Word) -> Word:
    return tuple(Letter(matrix, flag and matrix not in normaliser.symmetric) for matrix, flag in word)


def _rank(normaliser: Normaliser, atom: Term) -> Rank:
    forms = [word_order(_unflagged(normaliser, turn)) for turn in turns(loop_of(atom))]
    return min(forms, default=word_order(()))


def _as_trace(normaliser: Normaliser, context: Context, atom: Term, turn: Word) -> Proof:
    """The atom as the trace of this turn of its word, with no symmetric letter transposed."""
    used = [normaliser.symmetric[matrix] for matrix, flag in turn if flag and matrix in normaliser.symmetric]
    steps = [normaliser.expand(context, atom, trace_of(turn))]
    return chained([*steps, congruent(trace_of(turn), trace_of(_unflagged(normaliser, turn)), used)])


@LAWS.register("dot", cost=20)
def by_known_words(normaliser: Normaliser, context: Context, atom: Term) -> Proof | None:
    loop = loop_of(alpha_normal(atom))
    if not loop or not (normaliser.rules or normaliser.symmetric):
        return None
    forms = {_unflagged(normaliser, turn): turn for turn in turns(loop)}
    least = min(forms, key=word_order)
    if tidy(expansion(trace_of(least))) is not alpha_normal(atom):
        return _as_trace(normaliser, context, atom, forms[least])
    for word in forms:
        for lead in (lead for lead in normaliser.rules if word[: len(lead)] == lead):
            old, new = (
                trace(around((), side, word[len(lead) :])) for side in normaliser.rules[lead].conclusion.args
            )
            # Under a trace, A*B = B*A would go round for ever.
            others = [part for part in atoms(expansion(new)) if part.op == "dot"]
            if all(_rank(normaliser, part) < word_order(least) for part in others):
                first = _as_trace(normaliser, context, atom, forms[word])
                steps = [
                    normaliser.expand(context, result(first), old),
                    congruent(old, new, [normaliser.rules[lead]]),
                ]
                return chained([first, *steps])
    return None


def _argument_step(normaliser: Normaliser, context: Context, argument: Term) -> Proof | None:
    if is_matrix(argument):
        return matrix_step(normaliser, context, argument)
    if argument.parameters or not argument.type.is_number or not argument.args:
        return None
    neat = (argument.is_integer and whole(argument)) or tidy(argument)
    is_new = neat is not alpha_normal(argument) and neat.is_integer >= argument.is_integer
    return normaliser.restate(context, eq(argument, neat)) if is_new else None


def _has_arguments(term: Term) -> bool:
    is_special = term.op in ("dot", "^", "derivative", *RELATIONS, *OUTCOME_BINDERS)
    return not is_special and (has_matrices(term) or term.op == "call")


@LAWS.register(cost=10, when=_has_arguments)
def by_arguments(normaliser: Normaliser, context: Context, term: Term) -> Proof | None:
    """So that f(x + y) and f(y + x) are one atom."""
    steps = {arg: step for arg in term.outside if (step := _argument_step(normaliser, context, arg))}
    outside = [result(steps[arg]) if arg in steps else arg for arg in term.outside]
    new = term.with_args((*term.bound, *term.inside, *outside))
    return congruent(term, new, steps.values()) if steps else None
