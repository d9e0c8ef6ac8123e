"""Reads a formula or a claim that stands alone: on the command line, in a claims file or in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from types import MappingProxyType

from pacsym.errors import NOWHERE, InputError, Place
from pacsym.language.expressions import TermBuilder
from pacsym.language.hints import read_hint
from pacsym.language.reader import library_result
from pacsym.language.scope import Scope
from pacsym.language.syntax import parse
from pacsym.language.tokens import formula_tokens
from pacsym.language.tree import Node, make_token, nodes
from pacsym.terms.claim import Claim, Hint
from pacsym.terms.shapes import sizes_are_positive
from pacsym.terms.term import Term
from pacsym.terms.types import INT, TYPE

_NO_VARIABLES: Mapping[str, Term] = MappingProxyType({})
_NO_TYPES: Mapping[str, str] = MappingProxyType({})
_QUOTED_LENGTH = 60


def _parse(
    read: Callable[[TermBuilder, Node], Term],
    text: str,
    variables: Mapping[str, Term] = _NO_VARIABLES,
    *,
    undeclared_are_real: bool = False,
    place: Place = NOWHERE,
) -> Term:
    scope = Scope(declared=variables, undeclared_are_real=undeclared_are_real)
    with _located(text, place):
        return read(TermBuilder(scope), _tree(text, "expression"))


parse_formula = partial(_parse, TermBuilder.formula)  # a relation, a chain or any other formula
parse_expression = partial(_parse, TermBuilder.number)
parse_quantity = partial(_parse, TermBuilder.quantity)  # a number, a vector or a matrix


def parse_claim(
    claim: str, assume: Sequence[str] = (), types: Mapping[str, str] = _NO_TYPES, place: Place = NOWHERE
) -> Claim:
    """`types` maps a name to what follows the colon of its `let`. Other names are real."""
    variables = parse_types(types, place)
    builder = TermBuilder(Scope(declared=variables, undeclared_are_real=True))
    formulas = []
    for text in (*assume, claim):
        with _located(text, place):
            formulas.append(builder.formula(_tree(text, "expression")))
    sizes = sizes_are_positive([*variables.values(), *formulas])
    return Claim((*sizes, *formulas[:-1]), formulas[-1])


def parse_types(types: Mapping[str, str], place: Place = NOWHERE) -> dict[str, Term]:
    """The variables by name. A type may mention those before it."""
    variables: dict[str, Term] = {}
    for name, type in types.items():
        variables |= {v.name: v for v in parse_let(f"{name} : {type}", place, variables)}
    return variables


def parse_let(text: str, place: Place = NOWHERE, declared: Mapping[str, Term] = _NO_VARIABLES) -> list[Term]:
    """The variables of `m, d : int`. The word `let` may come first. A type may name those `declared`."""
    with _located(text, place):
        tokens = formula_tokens(text)
        if tokens[1:] and tokens[0] == "let" and tokens[1].type not in ("COMMA", "COLON"):
            text = text.replace("let", "   ", 1)
        return Scope({name: v for name, v in declared.items() if v.type in (TYPE, INT)}).let(
            _tree(text, "declaration")
        )


def parse_hints(text: str, variables: Mapping[str, Term], place: Place = NOWHERE) -> tuple[Hint, ...]:
    """What would follow `by`."""
    with _located(text, place):
        builder = TermBuilder(Scope(declared=variables))
        step = [make_token("SHOW", "show"), make_token("NUMBER", "0"), make_token("NAME", "by")]
        tokens = formula_tokens(text, step)
        hints = nodes(nodes(parse(tokens, "line"))[0])[1:]
        return tuple(read_hint(hint, builder, library_result) for hint in hints)


def _tree(text: str, start: str) -> Node:
    tokens = formula_tokens(text)
    if not tokens:
        example = "m, d : int" if start == "declaration" else "0 <= x^2"
        raise InputError("there is nothing to read", hint=f"write something like {example}")
    return parse(tokens, start)


@contextmanager
def _located(text: str, place: Place) -> Iterator[None]:
    """Moves an error to where the text starts. If its column there is unknown, quotes the text."""
    try:
        yield
    except InputError as error:
        line, column, cause = error.place.line, error.place.column, error.cause
        if line and place.column:
            column += place.column - 1 if line == 1 else 0
            place = replace(place, line=place.line + line - 1, column=column)
        elif line:
            cause += f", at column {column} of {_excerpt(text, line, column)!r}"
        raise InputError(cause, place, error.hint) from None


def _excerpt(text: str, line: int, column: int) -> str:
    row = "".join(text.splitlines()[line - 1 : line])
    start = max(0, min(column - _QUOTED_LENGTH // 2, len(row) - _QUOTED_LENGTH))
    end = start + _QUOTED_LENGTH
    return ("..." if start else "") + row[start:end] + ("..." if end < len(row) else "")
