"""What a claim's assumptions ask of its sizes, matrices and functions, so that drafts meet them as drawn."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

from pacsym.numeric.exact import Budget, is_true
from pacsym.numeric.objects import zero_of
from pacsym.numeric.points import Datum, Point
from pacsym.refuter.matrix_entries import balanced
from pacsym.refuter.model_drafts import DICE, Cell, Draft, Signature
from pacsym.refuter.model_entries import Entries, Number, law_of
from pacsym.refuter.vector_functions import Formulas
from pacsym.terms.core import core, expanded
from pacsym.terms.logic import collection_of, conjuncts, range_of
from pacsym.terms.objects import has_objects
from pacsym.terms.shapes import is_matrix, size_variables
from pacsym.terms.substitution import fresh, function
from pacsym.terms.term import ONE, ZERO, Term, app, subterms, var
from pacsym.terms.types import INT, REAL

_TRIES_FOR_SIZES = 12
_TRAITS = {
    **dict.fromkeys(("gradient", "smooth", "differentiable"), "gradient"),
    **dict.fromkeys(("mu_convex", "subgradient"), "convex"),
    "norm_lipschitz": "lipschitz",
}


def _unknown(term: Term) -> Term:
    """The family of a member of one, and else the term itself."""
    return term.args[0] if term.op == "call" else term


def _unquantified(formula: Term, bound: tuple[Term, ...] = ()) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    for part in conjuncts(formula):
        if part.op == "forall":
            *_, body = range_of(part) or collection_of(part) or part.args
            yield from _unquantified(body, (*bound, part.args[0]))
        else:
            yield part, bound


def _kinds(fact: Term) -> Iterator[tuple[Term, str]]:
    """Of a core formula."""
    if fact.op in ("psd", "pd"):
        yield _unknown(fact.args[0]), fact.op
    for one, other in (fact.args, fact.args[::-1]) if fact.op in ("same", "=") else ():
        base = one.args[0] if one.op == "^" else one
        if one.op == "transpose" and one.args[0] is other:
            yield _unknown(other), "symmetric"
        elif one.op == "times" and other.op == "identity":
            yield from ((_unknown(A), "orthonormal") for A in one.args if app("transpose", A) in one.args)
        elif other is ONE and (base.op == "length" or (base.op == "dot" and len(set(base.args)) == 1)):
            yield _unknown(base.args[0]), "orthonormal"
        elif other is ONE and one.op == "sum" and one.args[1].op == "dot":
            yield _unknown(one.args[1].args[1]), "simplex"


def _definitions(assumptions: Sequence[Term]) -> dict[Term, Term]:
    """The functions and sets that an assumption gives a formula, as in `forall z, h(z) = 2*f(z)`."""
    found: dict[Term, Term] = {}
    for fact, bound in (item for written in assumptions for item in _unquantified(expanded(written))):
        for side, other in (fact.args, fact.args[::-1]) if fact.op in ("same", "=") else ():
            name, parameters = _unknown(side), side.args[1:]
            if name.op != "var" or name in found or name in bound or fact.is_random:
                continue
            if side.op == "call":
                is_general = tuple(x.type for x in parameters) == name.parameters
                is_general &= len(set(parameters) & set(bound)) == len(parameters)
                if not is_general or all(x.is_integer for x in parameters):
                    continue
            elif name.type.name != "set":
                continue
            formula = function(parameters, other) if parameters else other
            used = formula.free.union(*[found[v].free for v in formula.free if v in found])
            if name not in used and formula.free.isdisjoint(bound) and name.type.accepts(formula.type):
                found[name] = formula
                break
    return found


class VectorPlan:
    def __init__(self, assumptions: Sequence[Term], goal: Term, variables: Sequence[Term]) -> None:
        facts = [core(written) for written in assumptions]
        parts = list(subterms(*facts, goal))
        self.sizes = size_variables([*facts, goal, *variables])
        self._on_sizes = [
            part
            for fact in facts
            for part in conjuncts(fact)
            if part.free <= set(self.sizes) and not has_objects(part)
        ]
        kinds = [item for fact in facts for part, _ in _unquantified(fact) for item in _kinds(part)]
        self.kinds = dict(sorted(kinds, key=lambda item: item[1] != "symmetric"))
        self._definitions = _definitions(assumptions)
        self._traits = defaultdict[Term, set[str]](set)
        for part in subterms(*facts, *[term for term in parts if term.op in ("gradient", "subgradient")]):
            for f in (v for v in part.args[1].free if v.parameters) if part.op in _TRAITS else ():
                self._traits[f].add(_TRAITS[part.op])
                if part.op == "mu_convex" and part.args[2] is not ZERO:
                    self._traits[f].add("strongly_convex")
        # A table will not do for a function of reals that is read at every point of a space.
        spaces = [part for part in parts if part.bound and is_matrix(part.bound[0])]
        self._everywhere = {
            call.args[0]
            for binder in [*spaces, *[formula for formula in self._definitions.values() if formula.bound]]
            for call in subterms(*binder.inside)
            if call.op == "call" and not call.args[-1].free.isdisjoint(binder.bound)
        }
        self._may_be_balls = any(part.op in ("convex_set", "closed", "project", "sup") for part in parts)
        self._has_moments = any(part.op == "matrix_mean" for part in subterms(*facts))
        self._verdicts: dict[tuple[int, ...], bool] = {}

    def drawn_sizes(self, random: Random, about: int, numerals: Sequence[Number]) -> dict[Term, Datum]:
        """Larger ones only if the assumptions on the sizes alone ask for them."""
        wider = [1, 2, 3, 4, *[int(x) for x in numerals if x.denominator == 1 and x > 4]]
        for attempt in range(_TRIES_FOR_SIZES):
            sizes = tuple(
                random.choice(wider)
                if attempt > 2
                else about
                if random.random() < 0.65
                else random.randint(1, about)
                for _ in self.sizes
            )
            point: dict[Term, Datum] = {v: Fraction(n) for v, n in zip(self.sizes, sizes, strict=True)}
            if sizes not in self._verdicts:
                self._verdicts[sizes] = all(is_true(x, point, budget=Budget(200)) for x in self._on_sizes)
            if self._verdicts[sizes]:
                break
        return point

    def _takes_a_formula(self, f: Term) -> bool:
        is_on_a_space = any(type.name == "matrix" for type in f.parameters)
        is_on_a_line = f in self._everywhere and f.parameters[-1] is REAL
        takes_plain = all(type.is_number or type.name in ("matrix", "member") for type in f.parameters)
        return f.type.result is REAL and takes_plain and (is_on_a_space or is_on_a_line)

    def formulas(self, f: Term, sizes: Point) -> Formulas:
        zeros = [zero_of(type, sizes) if type.name == "matrix" else None for type in f.parameters]
        letters = [{"matrix": "z", "real": "x"}.get(type.name, "t") for type in f.parameters]
        names: list[Term] = []
        for letter in letters:
            names.append(fresh(var(letter), *names, *f.type.free))
        shapes = tuple((zero.rows, zero.columns) if zero else None for zero in zeros)
        return Formulas(f.type, shapes, frozenset(self._traits[f]), tuple(x.name for x in names))

    def draft(self, signature: Signature, entries: Entries, dice: list[int]) -> Draft:
        random, formulas = entries.random, dict(signature.formulas)
        for v in signature.variables:
            if v in self._definitions:
                formulas[v] = [self._definitions[v]]
            elif v.parameters and self._takes_a_formula(v) and not (v in formulas and not self._traits[v]):
                formulas[v] = self.formulas(v, entries.types)
            elif v.type.name == "set" and v.type.parts[0].name == "matrix" and self._may_be_balls:
                formulas |= {v: _balls(v)} if random.random() < 0.6 else {}
        signature = replace(signature, formulas=formulas, kinds=self.kinds)
        if not self._has_moments or entries.size < 2 or len(dice) > 2 or random.random() > 0.3:
            return Draft(signature, entries, dice)
        draft = Draft(signature, entries, [4] * len(dice))
        draft.cells |= {Cell(DICE, (k,)): law_of(range(4), [1] * 4) for k in range(len(dice))}
        for X in signature.variables:
            if X.is_random and X.type.result.value.name == "matrix" and X.parameters in ((), (INT,)):
                zero, scale = zero_of(X.type.result, entries.types), random.choice((1, 1, 1, 2))
                for key, side in product([(1,), (2,)] if X.parameters else [()], range(4)):
                    draft.cells[Cell(X, key, side)] = balanced(zero, side, scale)
        return draft


def _balls(K: Term) -> list[Term]:
    rows, columns = K.type.parts[0].sizes
    centres = [app("zero", rows, columns)] * 2 + [app("unit", 1, rows)] * (columns is ONE)
    return [app("ball", centre, radius) for radius in (1, 2, Fraction(1, 2)) for centre in centres]
