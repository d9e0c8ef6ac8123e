"""Works out a derivative by the kernel's rules of differentiation, and by the chain rule."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass

from pacsym.notation.latex_names import name_to_latex, quantity_name
from pacsym.notes.formulas.marks import as_map
from pacsym.terms.core import core
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import fresh, rebind, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, num
from pacsym.terms.types import REAL, Type

# The call of an unknown function, from its name, its arguments and the type of its values.
Unknown = Callable[[str, tuple[Term, ...], Type], Term]


@dataclass(frozen=True)
class Differentiation:
    x: Term
    varying: Collection[Term]  # the letters that may depend on x, though nothing shows it
    unknown: Unknown

    def at(self, body: Term, point: Term) -> Term:
        return substitute(self.slope(core(body)), {self.x: point})

    def moves(self, term: Term) -> bool:
        return self.x in term.free or not term.free.isdisjoint(self.varying)

    def slope(self, term: Term) -> Term:
        if term is self.x or not self.moves(term):
            return ONE if term is self.x else ZERO
        if term.op in ("sum", "sum_over") and not any(map(self.moves, term.outside)):
            term = rebind(term, fresh(term.bound[0], self.x, term))
            return term.with_args((*term.bound, self.slope(term.inside[0]), *term.outside))
        if term.op in ("var", "call") and all(a.type.is_number for a in term.args[1:]):
            return self.of_unknown(term.args[0] if term.args else term, term.args[1:])
        rule = OPERATORS[term.op].derivative if term.op in OPERATORS else None
        if rule is None or not all(argument.type.is_number for argument in term.args):
            return self.unknown(quantity_name(r"\partial"), (as_map(self.x, term), self.x), REAL)
        if term.op == "^" and not self.moves(term.args[1]):
            base, exponent = term.args
            return _tidy(exponent * base ** _less_one(exponent) * self.slope(base))
        return _tidy(rule(self.slope, *term.args))

    def of_unknown(self, head: Term, arguments: tuple[Term, ...]) -> Term:
        source, total = name_to_latex(head.name), ZERO
        if head in self.varying:
            name = quantity_name(rf"\frac{{\partial {source}}}{{\partial {name_to_latex(self.x.name)}}}")
            total = self.unknown(name, (*arguments, self.x), REAL)
        for position, argument in enumerate(arguments, 1):
            if self.moves(argument):
                is_primed = len(arguments) == 1 and head.name.rstrip("'").isidentifier()
                name = head.name + "'" if is_primed else quantity_name(rf"\partial_{{{position}}} {source}")
                total = _tidy(total + self.unknown(name, arguments, REAL) * self.slope(argument))
        return total


def _less_one(exponent: Term) -> Term:
    return num(exponent.value - 1) if exponent.op == "num" else exponent - 1


def _tidy(term: Term) -> Term:
    """Without the zeros and ones that the rules leave at its top."""
    if term.op not in ("+", "-", "*", "/", "neg"):
        return term
    *others, last = map(_tidy, term.args)
    first = others[0] if others else last
    if (first is ZERO and term.op in ("*", "/", "neg")) or (last is ZERO and term.op == "*"):
        return ZERO
    if last is (ZERO if term.op in ("+", "-") else ONE) and others:
        return first
    if (first, term.op) in ((ZERO, "+"), (ONE, "*")):
        return last
    return -last if first is ZERO else app(term.op, *others, last)
