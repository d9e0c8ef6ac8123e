"""Chooses the letter that makes a formula a vector or a matrix, where its place needs one."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from pacsym.notes.arrays.sizes import Kind
from pacsym.notes.formulas.marks import Mark, mark_of
from pacsym.terms.term import Term, subterms
from pacsym.terms.types import INT, REAL

# The arguments whose shape shows in that of the whole. A letter on the right is the likelier array.
_EXPOSED = {
    **dict.fromkeys(("+", "-"), (0, 1)),
    **dict.fromkeys(("neg", "/", "defined", "E", "apply", "iid", "set", "support"), (0,)),
    **dict.fromkeys(("sum", "sum_over", "mean_over"), (1,)),
    "*": (1, 0),
}
_NUMBERS_BY_CUSTOM = re.compile(
    r"(alpha|gamma|eta|lambda|rho|sigma|tau|epsilon|varepsilon|kappa|n|c|t)(_.*)?"
)
_OF_NUMBERS = {"/": 1, "sqrt": 0, "log": 0, "^": 1}
_DECORATION = re.compile(r"⟦|\\(math[a-z]+|hat|tilde|bar|vec)\{")


@lru_cache(maxsize=20_000)
def letters_of(term: Term) -> frozenset[Term]:
    """Its variables, the bound ones and the marks among them."""
    return frozenset([term]) if term.op == "var" else frozenset[Term]().union(*map(letters_of, term.args))


def is_capital_name(name: str) -> bool:
    return _DECORATION.sub("", name).lstrip("\\")[:1].isupper()


def is_capital(letter: Term) -> bool:
    return is_capital_name(letter.name)


def is_number_by_custom(letter: Term) -> bool:
    return bool(_NUMBERS_BY_CUSTOM.fullmatch(letter.name))


def _may_hold_arrays(letter: Term) -> bool:
    values = letter.type.result.value
    while values.parts:
        values = values.parts[-1]
    return values is REAL and letter.type.result.value is not INT


def exposed(term: Term) -> Iterator[Term]:
    """The letters and the unknown functions whose shape shows in the term's."""
    if mark := mark_of(term):
        for argument in term.args[:0:-1] if mark in (Mark.TRANSPOSE, Mark.DOT) else ():
            yield from exposed(argument)
    elif term.op in ("var", "call"):
        yield from filter(_may_hold_arrays, [term.args[0] if term.args else term])
    elif term.op == "^":
        yield from exposed(term.args[0]) if is_transposing(term.args[1]) or term.args[1].op == "neg" else ()
    else:
        for position in _EXPOSED.get(term.op, ()):
            yield from exposed(term.args[position])


def is_transposing(exponent: Term) -> bool:
    """On a number, `^T` is a power."""
    return exponent.op == "var" and exponent.name == "T"


def used_as_numbers(formulas: Collection[Term]) -> set[Term]:
    """The letters that divide, are under a root or a logarithm, or are compared with a numeral."""
    places = [p.args[_OF_NUMBERS[p.op]] for p in subterms(*formulas) if p.op in _OF_NUMBERS]
    orders = [p.args for p in subterms(*formulas) if p.op in ("<", "<=", ">", ">=")]
    places += [
        one for sides in orders for one, other in (sides, sides[::-1]) if other.op == "num" and not one.args
    ]
    plain = [place for place in places if not any(map(mark_of, letters_of(place)))]
    return {letter for place in plain if not is_transposing(place) for letter in exposed(place)}


def likeliest_array(term: Term, kinds: Mapping[Term, Kind], numbers: Collection[Term]) -> Term | None:
    undecided = [letter for letter in exposed(term) if letter not in kinds]
    return min(undecided, key=lambda letter: (letter in numbers, is_number_by_custom(letter)), default=None)
