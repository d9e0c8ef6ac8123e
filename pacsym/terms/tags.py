"""The tags by which a lemma teaches the prover, and the shape that each asks of it.

To add one, write its shape here, and ask for its lemmas with `SearchState.tagged`.
"""

from __future__ import annotations

from collections.abc import Callable

from pacsym.terms.claim import Claim, Tag
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.shapes import size_variables
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term, free_variables, subterms

ARITHMETIC = frozenset({"var", "num", "+", "-", "*", "/", "neg"})
# Normal forms take these apart, so a goal seldom shows one as a lemma has it.
ELEMENTARY = frozenset({"pi", "exp", "log", "sqrt", "abs", "min", "max", "floor", "indicator"})

# Whether a lemma, with this conclusion in core terms, is of use for terms like this part of the conclusion.
Shape = Callable[[Claim, Term, Term], bool]
SHAPES: dict[str, tuple[Shape, str]] = {}
_ON_MATRICES = ("matrix_fact", "matrix_bound", "at_points")
_ON_OBJECTS = ("known", "law", "estimate", "intro", "elim", *_ON_MATRICES)  # for goals with more than numbers


def _shape(description: str, *kinds: str) -> Callable[[Shape], Shape]:
    def add(shape: Shape) -> Shape:
        SHAPES.update(dict.fromkeys(kinds, (shape, description)))
        return shape

    return add


def _applications(term: Term) -> list[Term]:
    """Outer ones first, and from left to right."""
    own = [] if term.is_formula or term.op in (*ARITHMETIC, "call") or not term.args else [term]
    return own + [part for arg in term.args for part in _applications(arg)]


def _parts_for_objects(kind: str, lemma: Claim, conclusion: Term) -> list[Term]:
    if kind in ("intro", "elim", "at_points"):
        stated = lemma.assumptions[len(size_variables([*lemma.assumptions, lemma.goal])) :]
        return [conclusion] if kind == "intro" else [core(first) for first in stated[:1]]
    if kind == "estimate" and conclusion.op == "=":
        return [conclusion.args[0]]
    closed = [
        p for p in subterms(conclusion) if p.free <= conclusion.free and p.args and p.op not in ARITHMETIC
    ]
    if kind in _ON_MATRICES:
        return closed
    return sorted((p for p in closed if not p.is_formula or p.op == "in"), key=lambda part: -part.size)


def find_tag(kind: str, lemma: Claim, head: str | None = None) -> Tag | None:
    """None if the lemma has not the shape. With no `head`, elementary functions are the last choice."""
    conclusion = core(lemma.goal)
    parts = sorted(_applications(conclusion), key=lambda part: part.op in ELEMENTARY or part.op == "^")
    if kind in _ON_OBJECTS:
        parts = _parts_for_objects(kind, lemma, conclusion)
    if kind == "gcongr":  # It alone may be on arithmetic.
        parts = list(conclusion.args[:1])
    fitting = (part for part in parts if head in (None, part.op) and SHAPES[kind][0](lemma, conclusion, part))
    return next((Tag(kind, part) for part in fitting), None)


@_shape("a conclusion that applies a function, a sum, Pr or E to the lemma's variables", "auto")
def _mentions(lemma: Claim, conclusion: Term, part: Term) -> bool:
    return not part.free.isdisjoint(conclusion.free) and part.free <= conclusion.free


@_shape("a conclusion on f(x), where the lemma has no other variable", "fact", "extra_fact", "bound")
def _is_on_own_variables(lemma: Claim, conclusion: Term, part: Term) -> bool:
    return len(part.args) == len(lemma.variables) and set(part.args) == set(lemma.variables)


@_shape("an equation f(x) = ..., where the lemma has no other variable", "identity")
def _is_identity(lemma: Claim, conclusion: Term, part: Term) -> bool:
    return (
        conclusion.op == "=" and conclusion.args[0] is part and _is_on_own_variables(lemma, conclusion, part)
    )


@_shape("an equation such as f(-x) = ... or f(x + y) = ..., with each variable on its left", "rewrite")
def _is_rewrite(lemma: Claim, conclusion: Term, part: Term) -> bool:
    is_left_side = conclusion.op == "=" and conclusion.args[0] is part and part.free == set(lemma.variables)
    return is_left_side and len(part.args) == 1 and part.args[0].op != "var"


@_shape("a conclusion f(x) <= f(y) or f(x) < f(y), where the lemma has no other variable", "monotone")
def _is_monotone(lemma: Claim, conclusion: Term, part: Term) -> bool:
    if conclusion.op not in ("<", "<=") or any(side.op != part.op for side in conclusion.args):
        return False
    return len(lemma.variables) == 2 and {side.args for side in conclusion.args} == {
        (v,) for v in lemma.variables
    }


@_shape("a conclusion g(E(X)) <= E(g(X)), where the lemma has no other variable", "jensen")
def _is_jensen(lemma: Claim, conclusion: Term, part: Term) -> bool:
    return (
        conclusion.op == "<=" and conclusion.args[1] is part and part.op == "E" and len(lemma.variables) == 1
    )


@_shape("a relation of which one side is a single function, Pr or E", "termwise", "textbook", "estimate")
def _is_side(lemma: Claim, conclusion: Term, part: Term) -> bool:
    return any(link.op in ("<", "<=", "=") and part in link.args for link in conjuncts(conclusion))


@_shape(
    "a conclusion f(x) <= f(y), f(x) < f(y) or f(x) = f(y) that holds all its variables, "
    "and an assumption that relates x and y",
    "gcongr",
)
def _is_congruence(lemma: Claim, conclusion: Term, part: Term) -> bool:
    if conclusion.op not in ("<", "<=", "=") or not part.args or not conclusion.free >= set(lemma.variables):
        return False
    pairs = differing_parts(*map(alpha_normal, conclusion.args))
    return bool(pairs) and all(
        x.op == y.op == "var"
        and x not in conclusion.args[1].free
        and y not in part.free
        and any({x, y} <= assumption.free for assumption in lemma.assumptions)
        for x, y in pairs
    )


@_shape("a first assumption that says something of a function", "at_points")
def _is_on_a_function(lemma: Claim, conclusion: Term, part: Term) -> bool:
    return bool(part.bound) and any(variable.parameters for variable in part.free)


@_shape(
    "a conclusion with a term that holds all the lemma's variables", "known", "matrix_fact", "matrix_bound"
)
@_shape("a conclusion that holds all the lemma's variables", "intro")
@_shape("a first assumption that holds all the lemma's variables", "elim")
def _fixes_all(lemma: Claim, conclusion: Term, part: Term) -> bool:
    return part.free >= set(lemma.variables) and bool(part.args)


@_shape("an equation whose left side is a mean, a sum or a count that holds all its variables", "law")
def _is_law(lemma: Claim, conclusion: Term, part: Term) -> bool:
    return (
        conclusion.op in ("=", "same") and conclusion.args[0] is part and _fixes_all(lemma, conclusion, part)
    )


def differing_parts(one: Term, other: Term) -> list[tuple[Term, Term]]:
    """The pairs of subterms at which two terms part."""
    if one is other:
        return []
    if one.op != other.op or len(one.args) != len(other.args) or not one.args:
        return [(one, other)]
    return [pair for args in zip(one.args, other.args, strict=True) for pair in differing_parts(*args)]


@_shape("a conclusion tends(f(x), x, oo, L) or tends(f(c*x + d), x, oo, L), with a constant L", "limit")
def _is_limit(lemma: Claim, conclusion: Term, part: Term) -> bool:
    if conclusion.op != "tends" or conclusion.args[1] is not part or conclusion.args[2].free:
        return False
    x = conclusion.args[0]
    match [v for v in free_variables(part) if v is not x]:
        case c, d:
            return part.args == (c * x + d,) and len(lemma.variables) == 2
    return part.args == (x,) and not lemma.variables
