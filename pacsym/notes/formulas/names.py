"""Reads a letter or a word: a number, a member of a family, or a function with its arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from pacsym.language.elaborator import Definition, Meaning, parameter_types
from pacsym.notation.latex_names import quantity_name
from pacsym.notes.formulas import abbreviations
from pacsym.notes.formulas.elaboration import ELABORATOR, apply, call
from pacsym.notes.formulas.scope import marks, term_of
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import Node, Nodes, is_lone_name, spell, walk
from pacsym.notes.syntax.separators import at_commas, has, is_decimal_comma, outside_decimals, split
from pacsym.notes.syntax.symbols import (
    base_key,
    identify,
    is_bold,
    is_number_set,
    keys_in,
    may_not_be_a_number,
    stem_of,
)
from pacsym.notes.syntax.transposes import is_identity, is_transposed, looks_like
from pacsym.terms.substitution import fresh
from pacsym.terms.term import Term, var
from pacsym.terms.types import EVENT, FORMULA, INT, REAL
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_CONSTANTS = {"e": E, r"\mathrm{e}": E, r"\pi": PI}
_OF_LAWS = vocabulary.words(r"f F p M G Q \varphi \phi")
_INDEX_LETTERS = vocabulary.words("i j k l ell m n t K M N T")


def has_label(node: Node) -> bool:
    """Whether the superscript is part of the name, as in `h^*` and `w^{(t)}`, and not a power."""
    if node.sup is None or len(node.sup) != 1:
        return False
    mark = node.sup[0]
    if is_transposed(node):
        return False
    is_word = mark.kind == "word" and mark.detail != r"\mathit"
    return mark.is_bare and (mark.sign in vocabulary.LABELS or mark.opens("(", "[") or is_word)


def arguments_of(group: Node) -> list[list[Node]]:
    if has(group.inside, (";",)) and any(is_decimal_comma(group.inside, i) for i in range(len(group.inside))):
        return split(group.inside, (";",))[0]  # French, as in (0,5 ; x)
    return split(group.inside, (",", ";"))[0]


def declared_quantity(parser: Parser, node: Node) -> Term | None:
    """A subterm such as `p(n, s)` that a `let` line has made a variable."""
    scope = parser.scope
    if not scope.declared or not any(meaning.name.startswith("⟦") for meaning in scope.declared.values()):
        return None
    for written in ([node, parser.next], [node]) if parser.next else ([node],):
        *before, last = (part for part in written if part)
        whole = [*before, last.without_sup()]
        if last.kind == "group" and spell(whole) in scope.declared and not scope.mentions_bound(whole):
            parser.position += len(before)
            term = scope.quantity(whole, bounds=int(last.opens(r"\lvert", r"\lVert")))
            return parser.raised(term, last.without_sub())
    return None


def read(parser: Parser, node: Node) -> Term:
    scope = parser.scope
    plain_key = base_key(node)
    if node.sup and plain_key in scope.known.iterates and any(part.is_name for part in node.sup):
        return scope.quantity([node])
    if term := abbreviations.read(parser, node, has_label(node)):
        return term
    plain = scope.lookup(plain_key)
    group = parser.next_group("(", "[")
    if plain and parameter_types(plain):
        return _declared_call(parser, node, plain, group)
    is_power = node.sup and node.sup[0].opens("(") and (plain or _constant(parser, plain_key))
    symbol = node if has_label(node) and not is_power else node.without_sup()
    key = identify(symbol)[0]
    if not plain and _is_operator(node, parser.next):
        end = parser.position + 1 if node.text == r"\Delta" else parser.product_end(parser.position)
        return scope.quantity([node, *parser.take_until(end)])
    if group and not _is_factor(parser, node, key, group):
        return _unknown_call(parser, node, parser.take())
    if node.sub and scope.known.has_arrays and is_identity(node) and node.sub[0].kind == "letter":
        parser.integer(parser.number(node.sub, node))
    if node.array:
        scope.record("array", (key, node.array))
    if group and key in scope.usage.functions:
        scope.note(f"{spell([node, group])} is read as a product, since {key} is also used as a number")
    if not group:
        scope.record("number or function" if scope.means and not scope.in_hypothesis else "number", key)
    term = _number(parser, symbol)
    if group and key in scope.usage.functions and term.op == "var":
        scope.record("quantity", term)
    if term is E and node.sup is None:
        scope.note("e is read as 2.718...; if it is a variable, add '% pacsym: let e : real'")
    return term if symbol.sup else parser.power(term, node)


def _constant(parser: Parser, key: str) -> Term | None:
    return None if key in parser.scope.known.variables else _CONSTANTS.get(key)


def _is_operator(node: Node, following: Node | None) -> bool:
    """`\\operatorname{sign} x` and `\\Delta x` are not products."""
    is_upright_word = node.kind == "word" and node.detail == r"\mathrm" and len(node.text) > 1
    is_prefix = is_upright_word or (node.text == r"\Delta" and node.is_bare)
    return is_prefix and following is not None and (following.is_name or following.kind == "number")


def is_lone_letter(group: Node) -> bool:
    """Nobody puts brackets around one letter to multiply by it."""
    return is_lone_name(group.inside) and group.sup is None


def _is_factor(parser: Parser, node: Node, key: str, group: Node) -> bool:
    scope = parser.scope
    inside = group.inside
    if key in scope.known.arrays or (is_bold(node) and not is_lone_letter(group)):
        is_matrix = looks_like([node], scope.known.arrays) == "matrix" and key not in scope.known.functions
        if is_matrix and has(inside[1:], vocabulary.SIGNS) and not has(inside, (",", ";", r"\mid")):
            return True  # as in A(x + y)
        if not is_matrix and is_lone_name(inside) and not scope.lookup(key):
            return False  # an entry, as in p(i)
    has_commas = outside_decimals(inside) if scope.french else has(inside, (",",))
    if has_commas or has(inside, (r"\mid", r"\|", r"\parallel", ";")):
        return False
    may_be_policy = key == r"\pi" and not node.sup and (len(inside) == 1 or key in scope.usage.functions)
    meaning = scope.lookup(key)
    if (meaning and meaning not in scope.abstract) or (_constant(parser, key) and not may_be_policy):
        return True
    scope.record("applied", key)
    if is_lone_letter(group):
        scope.record("function", key)
    is_member = (
        node.sub is not None and f"{stem_of(node)}_{{#1}}" in scope.known.numbers - scope.known.functions
    )
    return key in scope.usage.factors or (is_member and has(inside[1:], vocabulary.SIGNS))


def _number(parser: Parser, node: Node) -> Term:
    scope = parser.scope
    key, name = identify(node)
    is_bound = any(key == other for other, _ in scope.bound)
    indexed = not is_bound and scope.mentions_bound([node])
    if not indexed and (meaning := scope.lookup(key)):
        return use(parser, meaning, [], node, event=False)
    if constant := _constant(parser, key):
        return constant
    # Under a mean, an index such as "the best arm" may be random itself.
    if scope.means and not indexed and keys_in(node.sub or []) & scope.known.vague & {"i", "j"}:
        return scope.quantity([node])
    if member := family_member(parser, node, event=False):
        return member
    if is_number_set(node):
        raise Unreadable(f"{key} is a set, not a number", node)
    is_compound = node.kind == "command" and not is_lone_letter(node.without_sup())
    if indexed or is_compound or key == r"\mathrm{d}" or (node.sup and scope.mentions_random(node.sup)):
        return scope.quantity([node])
    term = scope.variable(key, name, random=node.sub is not None and scope.mentions_random(node.sub))
    if node.guessed:
        scope.note(f"{node.text} is read as one name; put spaces between its letters if it is a product")
    # x^+ may be max(x, 0), and x^{(n - 1)} a power.
    is_part = node.sup is not None and (node.sup[0].sign in ("+", "-") or node.sup[0].opens("("))
    if may_not_be_a_number(node) or node.guessed or is_part:
        scope.record("quantity", term)
    return term


def family_member(parser: Parser, node: Node, event: bool) -> Term | None:
    """`a_i` under a sum over `i`, and then also `a_1` and `a_{n+1}`."""
    scope = parser.scope
    if node.sub is None or node.sup is not None or (scope.known.has_arrays and is_identity(node)):
        return None
    if len(node.sub) == 1 and node.sub[0].opens("(", "["):  # an order statistic is another sequence
        return None
    base = node.without_scripts()
    stem, name = identify(base)
    parts = at_commas(node.sub)
    declared = scope.lookup(stem)
    if declared and len(parameter_types(declared)) == len(parts):
        return use(parser, declared, [parser.number(part, node) for part in parts], node, event)
    key = f"{stem}_{{{marks(len(parts))}}}"
    is_shifted = any(len(p) == 3 and p[1].sign in ("+", "-") and p[2].text.isdigit() for p in parts)
    varies = scope.mentions_bound(node.sub) or is_shifted
    is_family = varies or key in scope.usage.families
    if not is_family or scope.mentions_bound([base]) or not all(map(_is_index, parts)):
        return None

    def member() -> Term | None:
        indices = [parser.number(part, node) for part in parts]
        for index in indices if is_shifted or key in scope.known.families else ():
            if all(v.name in _INDEX_LETTERS or v.is_integer for v in index.free):
                parser.integer(index, "index")
        if not all(index.is_integer for index in indices):
            return None
        scope.record("family", key)
        if declared:
            scope.record("shape", (name, False, ()))
        head = scope.variable(key, name, event=event, parameters=(INT,) * len(parts))
        if may_not_be_a_number(node) or node.guessed:
            scope.record("quantity", head)
        return call(head, node, *indices)

    return parser.attempt(member)


def _is_index(nodes: Nodes) -> bool:
    """Not `ij`, `1i` or `01`, which are two indices side by side."""
    for before, node in pairwise(nodes):
        if node.is_name and (before.is_name or before.text in ("0", "1")) and node.tight:
            return False
    return not any(node.kind == "number" and re.match("0.", node.text) for node in nodes)


def use(parser: Parser, meaning: Meaning, arguments: Sequence[Term], at: Node, event: bool) -> Term:
    """A declared variable, function or definition, with its arguments."""
    for wanted, argument in zip(parameter_types(meaning), arguments, strict=False):
        if wanted is INT:
            parser.integer(argument, "index")
    term = ELABORATOR.expect(call(meaning, at, *arguments), FORMULA if event else REAL, at)
    for variable, key in parser.scope.found("key") if isinstance(meaning, Definition) else ():
        if variable in term_of(meaning).free:
            parser.scope.seen(key)
    parser.scope.seen("" if term.is_random else "#")
    return term


def read_arguments(parser: Parser, meaning: Meaning, parts: Sequence[Nodes], at: Node) -> list[Term]:
    events = {position for position, sort in enumerate(parameter_types(meaning)) if sort is EVENT}
    return [(parser.event if n in events else parser.number)(part, at) for n, part in enumerate(parts)]


def _declared_call(parser: Parser, node: Node, meaning: Meaning, group: Node | None) -> Term:
    if group is None:
        raise Unreadable(f"{meaning.name} is a function, and has no argument here", node)
    parser.take()
    if node.sup is not None and not (len(node.sup) == 1 and node.sup[0].opens("(")):
        return parser.scope.quantity([node, group])  # an inverse, a power or an iterate
    parts = [group.inside] if len(parameter_types(meaning)) == 1 else arguments_of(group)
    arguments = read_arguments(parser, meaning, parts, group)
    if node.sup is None:
        return parser.raised(use(parser, meaning, arguments, node, event=False), group)
    parser.scope.note(f"{spell([node])} is read as {meaning.name} applied repeatedly, not as a derivative")
    count = parser.integer(parser.number(node.sup[0].inside, node))
    own = meaning.parameters if isinstance(meaning, Definition) else ()
    y = fresh(var("y"), *[var(v.name) for v in term_of(meaning).free if v not in own])
    body = use(parser, meaning, [y], node, event=False)
    return parser.raised(apply("iterate", node, y, body, count, *arguments), group)


def _is_of_a_law(node: Node) -> bool:
    """In `f_X` and `F_{X, Y}` the subscript names a law, and nothing is random."""
    return node.text in _OF_LAWS and all(part.text in "XYZUVWTF," for part in node.sub or [node])


def _function_value(parser: Parser, node: Node, arguments: list[Term]) -> Term | None:
    """`f(x)`; `f_t(x)`, of a family; or `h(x)`, where `h` runs over a class."""
    scope, (key, name) = parser.scope, identify(node)
    member, sub, chosen = dict(scope.bound).get(key), node.sub or [], list[Term]()
    indices = [part for part in walk(sub) if part.is_name]
    is_indexed = bool(indices) and all(part.text in _INDEX_LETTERS for part in indices) and _is_index(sub)
    is_indexed |= spell(sub).isdigit() and f"{stem_of(node)}_{{#1}}(" in scope.usage.families
    if member in scope.abstract and member:
        key, name, chosen = (
            f"⟦{key}",
            quantity_name(f"#1({', '.join(f'#{n + 2}' for n in range(len(arguments)))})"),
            [member],
        )
    elif is_indexed and not has(sub, (",",)) and not scope.mentions_bound([node.without_sub()]):
        chosen = [parser.integer(parser.number(sub, node), "index")]
        key = f"{stem_of(node)}_{{#1}}"
        name = quantity_name(f"{key}({', '.join(f'#{n + 2}' for n in range(len(arguments)))})")
        scope.record("family", key + "(")
    elif scope.mentions_bound([node]):
        return None
    elif scope.lookup(key):
        scope.record("shape", (name, False, ()))
    head = scope.variable(key + "(", name, parameters=(REAL,) * len(chosen + arguments))
    is_arbitrary = not chosen and key in scope.known.arbitrary and key in scope.known.functions
    scope.record("function value" if is_arbitrary else "quantity", head)
    return call(head, node, *chosen, *arguments)


def _unknown_call(parser: Parser, node: Node, group: Node) -> Term:
    scope = parser.scope
    written = [node, group]
    while (more := parser.next) and more.opens("(") and len(more.inside) == 1 and written[-1].sup is None:
        written.append(parser.take())  # as in f(S)(x)
    last = written[-1]
    if not has_label(last):
        written[-1] = last.without_sup()
    key, name = identify(node)
    if has(group.inside[1:], vocabulary.SIGNS) and len(arguments_of(group)) == 1 and node.kind == "letter":
        hint = f"'% pacsym: let ${base_key(node)}$ : real'"
        scope.note(f"{spell([node])}(...) is read as a function; for a product, add {hint}")

    def applied() -> Term | None:
        arguments = [abbreviations.read_argument(parser, part, group) for part in arguments_of(group)]
        is_plain = len(written) == 2 and group.opens("(") and written[1].is_bare and node.sup is None
        # Under an expectation the function itself may be random, as a learned classifier is.
        if node.text.lower() in vocabulary.OF_MATRICES:
            return None
        if not is_plain or scope.means or key + "(" in scope.usage.random:
            return None
        if any(argument.is_random for argument in arguments):
            return None
        if scope.mentions_random([node]) and not _is_of_a_law(node):
            return None
        return _function_value(parser, node, arguments)

    term = parser.attempt(applied)
    if scope.means:
        scope.record("mean", frozenset({key + "("}))
    term = term or scope.quantity(written)
    return term if has_label(last) else parser.power(term, last)
