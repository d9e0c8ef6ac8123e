"""A function that equations spell out with a kink is not unknown, so its gradient must be earned."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pacsym.checker.cache import cached_proof
from pacsym.checker.proving import Context
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import existence_of_means
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term, num, subterms

_SMOOTH = frozenset({
    "var", "call", "apply", "map", "=", "same", "+", "-", "*", "/", "neg", "exp", "log", "sum",
    "dot", "plus", "scale", "times", "transpose", "matrix_sum",
})  # fmt: skip


def differentiated(*conditions: Term) -> set[Term]:
    """The unknown functions that these conditions take to have a gradient."""
    bodies = [part.args[1] for part in subterms(*conditions) if part.op == "differentiable"]
    return {body.args[0] for body in bodies if body.op == "call"}


def why_no_gradient(claim: Claim, context: Context) -> str:
    formulas = [core(formula) for formula in (*claim.assumptions, claim.goal)]
    means = dict.fromkeys(need for formula in formulas for need in conjuncts(existence_of_means(formula)))
    if not differentiated(*means) or not (suspects := _tied_to_kinks(formulas)):
        return ""
    given = [each for each in formulas[:-1] if suspects.isdisjoint(differentiated(existence_of_means(each)))]
    given += [need for need in means if suspects.isdisjoint(differentiated(need))]
    for need in means:
        names = sorted(f.name for f in differentiated(need) & suspects)
        if names and not cached_proof(Claim(tuple(given), need), replace(context, known=(), hints=())).proof:
            return f"an equation defines {names[0]}, which was not shown to be differentiable everywhere"
    return ""


def _tied_to_kinks(formulas: list[Term]) -> set[Term]:
    """The functions of each equation for all points that may have a kink, and those equated with them."""
    groups: list[set[Term]] = []
    kinked: set[Term] = set()
    by_cases: set[Term] = set()
    for formula in map(alpha_normal, formulas):
        pieces = _in_cases(formula)
        for equation in (part for part in subterms(formula) if part.op in ("=", "same")):
            moving = list(_moving_parts(equation, formula.free))
            groups.append(_functions_in(moving))
            if any(part.op not in _SMOOTH for part in moving):
                kinked |= groups[-1]
            if equation in pieces:
                by_cases |= groups[-1]
    kinked |= {f for f in by_cases if sum(f in group for group in groups) > 1}  # where two pieces meet
    for _ in groups:
        kinked.update(*[group for group in groups if group & kinked])
    return kinked


def _in_cases(formula: Term) -> set[Term]:
    """The parts that hold only at some points."""
    cases = [part for part in subterms(formula) if part.op == "or"]
    for premise, consequence in (part.args for part in subterms(formula) if part.op == "implies"):
        cases += [consequence] if _moves(premise, formula.free) else []
    return set(subterms(*cases))


def _functions_in(parts: list[Term]) -> set[Term]:
    heads = [part.args[0] for part in parts if part.op in ("call", "apply")]
    heads += [side for part in parts if part.op == "same" for side in part.args if side.op == "var"]
    return {f for head in heads for f in head.free if f.parameters or f.type.value.name == "map"}


def _moves(term: Term, fixed: frozenset[Term]) -> bool:
    return not all(variable.is_integer for variable in term.free - fixed)


def _moving_parts(term: Term, fixed: frozenset[Term]) -> Iterator[Term]:
    """Those that change with a point that is bound. A natural power, or a square of a norm, is left out."""
    if not _moves(term, fixed) and term.op not in ("same", "map"):
        return
    parts = term.outside if term.op in ("gradient", "subgradient") else term.args
    if term.op == "^" and parts[1].op == "num" and parts[1].is_integer:
        parts = parts[0].args if parts[0].op == "length" and parts[1] is num(2) else parts[:1]
    else:
        yield term
    for part in parts:
        yield from _moving_parts(part, fixed)
