"""Reads the `% pacsym:` lines of a display that hold formulas: `let`, `define`, `assume` and `have`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, cast

from pacsym.errors import InputError, Place
from pacsym.language.document import Assumption
from pacsym.language.elaborator import Definition, Meaning
from pacsym.language.formulas import parse_expression, parse_formula, parse_let
from pacsym.notation.latex_names import name_to_latex, quantity_name, verbatim_name
from pacsym.notation.scalars import first_beyond_scalars
from pacsym.notation.text import to_text
from pacsym.notes.formulas.expressions import Parser, read_number
from pacsym.notes.formulas.names import arguments_of
from pacsym.notes.formulas.scope import SymbolScope, key_of_name
from pacsym.notes.sources.math_mode import Directive
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.layout import laid_out, read_nodes
from pacsym.notes.syntax.nodes import Node, spell
from pacsym.notes.syntax.separators import at_commas, split
from pacsym.notes.syntax.symbols import identify, keys_in
from pacsym.terms.logic import all_of
from pacsym.terms.term import OUTCOME_BINDERS, TRUE, Term, subterms, var
from pacsym.terms.types import INT, REAL

KEYWORDS = ("let", "define", "assume", "have")
_ALL_KEYWORDS = "let, define, assume, have, by, use, given, skip, begin or end"
_DOLLARS = re.compile(r"\$+[^$]*\$+")
_HAVE = re.compile(r"^\s*(?:([^\W\d][\w']*)\s*:(?!=))?(.*?)(?:\bby\b(.*))?$")
_BRACKET_OR_COMMA = re.compile(r"[(),]|\b(?:forall|exists)\b[^:]*:(?:\s*(?:real|int)\s*,)?")
_ARRAY = re.compile(r"(?<=[:>])\s*(random\s+)?(vector|matrix)\s*\(([^()]*)\)\s*$")
_HEAD = re.compile(r"\s*([^\W\d][\w']*)\s*(?:\(([^()]*)\))?\s*:?=")


@dataclass(frozen=True)
class DirectiveLine:
    """A directive, with its LaTeX parts laid out."""

    directive: Directive
    formulas: list[list[Node]]

    @property
    def text(self) -> str:
        return self.directive.rest.text

    @property
    def place(self) -> Place:
        return self.directive.rest.start

    @property
    def names(self) -> list[str]:
        return [] if self.formulas else re.findall(r"[^\W\d][\w']*", self.text)

    @property
    def declared_keys(self) -> set[str]:
        if self.directive.keyword != "let":
            return set()
        return set(map(name_to_latex, self.names)).union(*map(keys_in, self.formulas))


def lay_out(directives: Sequence[Directive]) -> list[DirectiveLine]:
    """The lines, with the declarations first."""
    lines = []
    for directive in directives:
        place = directive.rest.start
        if directive.keyword not in KEYWORDS:
            written = f"{directive.keyword} {directive.rest.text}".strip()
            raise InputError(f"cannot read '% pacsym: {written}'", place, f"write {_ALL_KEYWORDS}")
        formulas = [read_nodes(tokens, depth=1) for tokens in directive.formulas]
        between = _DOLLARS.sub("", directive.rest.text)
        between = between.partition(":")[0] if directive.keyword == "let" else between
        between = _HAVE.sub(r"\2", between) if directive.keyword == "have" else between
        if formulas and (not all(formulas) or not re.fullmatch(r"(\s|[,;.]|and|et)*", between)):
            raise InputError("put each whole formula between dollars, or none", place)
        if not formulas and "\\" in between:
            hint = r"write it like assume $1 \le d \le m$"
            raise InputError("LaTeX goes between dollars here", place, hint)
        lines.append(DirectiveLine(directive, formulas))
    return sorted(lines, key=lambda line: KEYWORDS.index(line.directive.keyword))


@dataclass(frozen=True)
class Have:
    """A step that an annotation adds."""

    name: str
    formula: Term
    place: Place
    hints: str


class DirectiveReader:
    """Fills a scope from the lines. `written` holds the keys of the display's symbols."""

    def __init__(self, scope: SymbolScope, written: set[str]) -> None:
        self.scope, self.written = scope, written
        self.assumptions: list[tuple[Assumption, bool]] = []  # and whether each is for the whole file
        self.haves: list[Have] = []

    def read(self, lines: Sequence[DirectiveLine]) -> None:
        self.scope.in_hypothesis = True
        try:
            for line in lines:
                getattr(self, line.directive.keyword)(line)
        except Unreadable as error:
            raise InputError(f"in this '% pacsym:' line, {error.cause}", error.place) from None
        self.scope.in_hypothesis = False

    def declare(self, meaning: Meaning) -> None:
        declared, name = self.scope.declared, meaning.name
        key = key_of_name(name, self.written)
        other = declared.get(key)
        declared[verbatim_name(name)] = meaning
        if other is None or other.name == name or name_to_latex(other.name) != key or key == f"\\{name}":
            declared[key] = meaning

    def let(self, line: DirectiveLine) -> None:
        """A vector or a matrix is first read as a number, as all letters are."""
        text, declared = line.text, set(self.scope.declared.values())
        if shape := _ARRAY.search(text):
            text = text[: shape.start()] + (shape[1] or "real").ljust(len(shape[0]))
        self.let_numbers(line, text)
        if not shape:
            return
        sizes = tuple(size.strip() for size in shape[3].split(","))
        if len(sizes) != 1 + (shape[2] == "matrix") or not all(map(self.is_size, sizes)):
            hint = "write vector(d) or matrix(m, n), with numerals or with letters that are declared int"
            raise InputError(f"cannot read the type {shape[0].strip()}", line.place, hint)
        for variable in set(self.scope.declared.values()) - declared:
            self.scope.record(
                "declared array",
                (
                    variable,
                    shape[2],
                    tuple(size if size.isdigit() else name_to_latex(size) for size in sizes),
                ),
            )

    def is_size(self, name: str) -> bool:
        meaning = self.scope.declared.get(verbatim_name(name))
        return (name.isdigit() and int(name) > 0) or (isinstance(meaning, Term) and meaning.type is INT)

    def let_numbers(self, line: DirectiveLine, text: str) -> None:
        if not line.formulas:
            for variable in _parse_let(text, line.place):
                self.declare(variable)
            return
        sort = _DOLLARS.sub("", text).partition(":")[2]
        [model] = _parse_let(f"x : {sort}", replace(line.place, column=0))
        for nodes in (piece for formula in line.formulas for piece in at_commas(formula) if piece):
            is_symbol = len(nodes) == 1 and nodes[0].is_name
            key, name = identify(nodes[0]) if is_symbol else (spell(nodes), quantity_name(spell(nodes)))
            self.scope.declared[key] = var(name, model.type)

    def define(self, line: DirectiveLine) -> None:
        for nodes in line.formulas:
            sides, signs = split(nodes, ("=", ":="))
            head = sides[0]
            parameters = arguments_of(head[1]) if len(head) == 2 and head[1].opens("(") else []
            symbols = [head[:1], *parameters]
            are_letters = all(len(symbol) == 1 and symbol[0].is_name for symbol in symbols)
            if len(signs) != 1 or len(head) > 1 + bool(parameters) or not are_letters:
                raise InputError("cannot read this definition", line.place, "write it like $g(x) = x^2$")
            with ExitStack() as stack:
                bound = tuple(stack.enter_context(self.scope.binding(p[0], REAL)) for p in parameters)
                body = read_number(sides[1], self.scope, signs[0])
            key, name = identify(head[0])
            self.scope.declared[key] = Definition(name, bound, body)
        if line.formulas:
            return
        start = _HEAD.match(line.text)
        if not start:
            raise InputError("cannot read this definition", line.place, "write it like g(x) = x^2")
        parts = filter(str.strip, (start[2] or "").split(","))
        listed = [part if ":" in part else part + " : real" for part in parts]
        bound = tuple(v for part in listed for v in _parse_let(part, replace(line.place, column=0)))
        place = line.directive.rest.place(start.end())
        body = self.parse(_parse_number_or_event, line.text[start.end() :], place, bound)
        self.declare(Definition(start[1], bound, body))

    def assume(self, line: DirectiveLine) -> None:
        formulas = [Parser(nodes, self.scope).hypothesis() for nodes in line.formulas]
        if not line.formulas:
            parts = _at_outer_commas(line.text)
            formulas = [self.parse(parse_formula, text, line.directive.rest.place(at)) for at, text in parts]
        for formula in formulas:
            self.scope.equate(formula)
        whole_file = line.directive.whole_file
        self.assumptions += [(Assumption(f, line.place), whole_file) for f in formulas if f is not TRUE]

    def have(self, line: DirectiveLine) -> None:
        parts = _HAVE.match(line.text)
        assert parts
        formulas = [Parser(nodes, self.scope).formula(nodes[0]) for nodes in line.formulas]
        place = line.directive.rest.place(parts.start(2))
        formulas = formulas or [self.parse(parse_formula, parts[2], place)]
        self.haves.append(Have(parts[1] or "", all_of(formulas), line.place, parts[3] or ""))

    def parse(self, parser: Callable[..., Term], text: str, place: Place, bound: Sequence[Term] = ()) -> Term:
        """Text in the language of `.deriv` files, whose names are matched with the display's symbols."""
        scope = self.scope
        known: dict[str, Meaning] = {}
        for name in re.findall(r"[^\W\d][\w']*", text):
            key = key_of_name(name, self.written)
            if meaning := scope.declared.get(verbatim_name(name)) or scope.declared.get(key):
                known[name] = meaning
        known |= {variable.name: variable for variable in bound}
        arrays = {variable for variable, _, _ in scope.found("declared array")}
        if name := next((name for name, meaning in known.items() if meaning in arrays), None):
            raise InputError(
                f"{name} is a vector or a matrix", place, "write what is said of it between dollars"
            )
        term = _parse(parser, text, place, tuple(known.items()))
        inherited = {v for m in known.values() for v in (m.body if isinstance(m, Definition) else m).free}
        keys = {v: key_of_name(v.name, self.written) for v in term.free - inherited}
        outside = {part for part in subterms(term, under_binders=False) if part.op == "var"}
        for variable, key in sorted(keys.items(), key=lambda item: item[1]):
            scope.record("number", key)
            scope.means = [] if variable in outside else [set()]
            known[variable.name] = scope.variable(key, _name_for(key, variable.name))
        scope.means = []
        for part in subterms(term):
            if part.op in OUTCOME_BINDERS:
                scope.record("mean", frozenset(keys.get(v, "" if v.is_random else "#") for v in part.free))
        return _parse(parser, text, place, tuple(known.items()))


def _name_for(key: str, name: str) -> str:
    """The name that the display gives the symbol, so that the two are one variable."""
    nodes = laid_out(key, Place())
    return identify(nodes[0])[1] if len(nodes) == 1 and nodes[0].is_name else name


def _parse_number_or_event(text: str, variables: Mapping[str, Term], **options: Any) -> Term:
    try:
        return parse_expression(text, variables, **options)
    except InputError:
        with suppress(InputError):
            return parse_formula(text, variables, **options)
        raise


@lru_cache(maxsize=1_000)
def _parse(
    parser: Callable[..., Term], text: str, place: Place, known: tuple[tuple[str, Meaning], ...]
) -> Term:
    term = parser(text, cast(Mapping[str, Term], dict(known)), undeclared_are_real=True, place=place)
    return readable_in_notes(term, place)


@lru_cache(maxsize=1_000)
def _parse_let(text: str, place: Place) -> list[Term]:
    if shaped := re.search(r"\b(vector|matrix)\s*\(", text):  # its sizes are on other lines
        raise _not_in_notes(f"a {shaped[1]}", place)
    return [readable_in_notes(variable, place) for variable in parse_let(text, place)]


def readable_in_notes(term: Term, place: Place) -> Term:
    """A display gives its sets and laws names of its own, which an object here would not be tied to."""
    if part := first_beyond_scalars([term]):
        what = f"the type {part.type}" if part.op == "var" else to_text(part)
        raise _not_in_notes(what, place)
    return term


def _not_in_notes(what: str, place: Place) -> InputError:
    hint = "write it in LaTeX between dollars, or state the step in a .deriv file"
    return InputError(f"{what} cannot be used with LaTeX or in notes", place, hint)


def _at_outer_commas(text: str) -> list[tuple[int, str]]:
    """The formulas of `a > 0, b > 0`, with their offsets. The commas of a quantifier do not count."""
    starts, depth = [0], 0
    for mark in _BRACKET_OR_COMMA.finditer(text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "," and depth == 0:
            starts.append(mark.end())
    return [(start, text[start : end - 1]) for start, end in pairwise([*starts, len(text) + 1])]
