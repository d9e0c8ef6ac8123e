"""Reads a type: after a colon, or where an expression names one, as in `empty(set(T))`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from pacsym.language.elaborator import TYPE_TOO_LARGE, is_too_large
from pacsym.language.limits import MAX_NUMERAL_SIZE
from pacsym.language.messages import did_you_mean, error_at
from pacsym.language.tree import Node, Token, first_token, nodes, sole_name
from pacsym.terms.shapes import matrix_type
from pacsym.terms.term import Term, denoted, num
from pacsym.terms.types import EVENT, FORMULA, INT, RANDOM, REAL, TYPE, Type, function_type, random_of
from pacsym.theories.maps import map_type

Find = Callable[[str], object]  # what a name stands for
_SIMPLE = {repr(simple): simple for simple in (INT, REAL, EVENT, RANDOM, FORMULA, TYPE)}
_COMPOUND = {"set": "set(T)", "distribution": "distribution(T)", "sample": "sample(T)", "map": "map(A, B)"}
_SHAPED = {"vector": "vector(d)", "matrix": "matrix(m, n)"}
TYPE_WORDS = frozenset({*_SIMPLE, *_COMPOUND, *_SHAPED})
_NUMERAL = re.compile(r"(?P<base>[0-9]{1,99})(\^(?P<power>[0-9]{1,3})|[eE](?P<zeros>[0-9]{1,3}))?")
_HINTS = {
    **dict.fromkeys(("nat", "natural", "N", "ℕ"), "write int, and assume that it is >= 0"),
    **dict.fromkeys(("integer", "Z", "ℤ"), "write int"),
    **dict.fromkeys(("float", "R", "ℝ"), "write real"),
}


def read_type(tree: Node, find: Find) -> Type:
    """Any type that a `let` or a parameter may have. An arrow makes a map."""
    found = _type_of(tree, find)
    if is_too_large(found):
        raise error_at(first_token(tree), *TYPE_TOO_LARGE)
    return found


def _type_of(tree: Node, find: Find) -> Type:
    head, parts = first_token(tree), nodes(tree)
    if tree.rule == "arrow":
        return map_type(*[read_data_type(part, find) for part in parts])
    if tree.rule == "random":
        return random_of(read_data_type(parts[0], find))
    if parts and head in _SHAPED:
        if len(parts) != 1 + (head == "matrix"):
            raise error_at(head, f"'{head}' has the wrong number of sizes", f"write {_SHAPED[head]}")
        return matrix_type(*[read_size(part, find) for part in parts])
    if parts:
        if head not in _COMPOUND:
            hint = did_you_mean(head, _COMPOUND | _SHAPED) or _usages()
            raise error_at(head, f"'{head}' is not a type", hint)
        if len(parts) != 1 + (head == "map"):
            raise error_at(head, f"'{head}' has the wrong number of types", f"write {_COMPOUND[head]}")
        inside = tuple(read_data_type(part, find) for part in parts)
        return map_type(INT, *inside) if head == "sample" else Type(str(head), inside)
    if head in _SIMPLE:
        return _SIMPLE[head]
    if isinstance(meaning := find(head), Term) and meaning.type is TYPE:
        return denoted(meaning)
    if head in _SHAPED:
        raise error_at(head, f"'{head}' needs its size", f"write {_SHAPED[head]}")
    if head in _COMPOUND:
        raise error_at(head, f"'{head}' needs the type of its members", f"write {_COMPOUND[head]}")
    declare = f"declare '{head} : type' before it"
    hint = _HINTS.get(head) or did_you_mean(head, _SIMPLE)
    hint = f"{hint}, or {declare}" if head in _HINTS and len(head) == 1 else hint
    raise error_at(head, f"'{head}' is not a type", hint or f"write int, real, event or random, or {declare}")


def read_size(expression: Node, find: Find) -> Term:
    """An int variable, or a numeral such as 3 or 10^6."""
    start, name = first_token(expression), sole_name(expression)
    if name:
        meaning = find(name)
        if isinstance(meaning, Term) and meaning.op == "var" and meaning.type is INT:
            return meaning
        raise error_at(name, f"the size '{name}' is not an int variable", f"declare '{name} : int' before it")
    spelling = "".join(item if isinstance(item, Token) else "?" for item in expression.children[:4])
    numeral = _NUMERAL.fullmatch(spelling) if len(expression.children) < 4 else None
    if not numeral:
        hint = "declare 'k : int', and assume what it is equal to"
        raise error_at(start, "a size is an int variable or a numeral", hint)
    size = int(numeral["base"]) ** int(numeral["power"] or 1) * 10 ** int(numeral["zeros"] or 0)
    if not 1 <= size <= MAX_NUMERAL_SIZE:
        raise error_at(start, f"a size is from 1 to {MAX_NUMERAL_SIZE:,}", "use an int variable")
    return num(size)


def check_type_name(name: Token, declared: Type) -> None:
    """After a colon, such a name would go on meaning the built-in type."""
    if declared is TYPE and name in _SIMPLE:
        raise error_at(name, f"'{name}' is a type already", "choose another name")


def _usages() -> str:
    return f"write {', '.join((_COMPOUND | _SHAPED).values())}"


def read_data_type(tree: Node, find: Find) -> Type:
    """One that a bound variable, an argument or a member may have."""
    found = read_type(tree, find)
    if not found.is_data:
        hint = "write int or real, a set, a distribution, or a declared type"
        raise error_at(first_token(tree), f"the type {found} is not allowed here", hint)
    return found


def read_signature(parameters: Sequence[Node], result: Node, find: Find) -> Type:
    """Of an unknown function."""
    takes, gives = tuple(read_data_type(part, find) for part in parameters), read_type(result, find)
    if gives is TYPE:
        raise error_at(first_token(result), "a function cannot give a type", "declare each type on its own")
    return function_type(takes, gives)


def named_type(expression: Node, find: Find) -> Type | None:
    """The type that an expression spells, if it spells one and no value."""
    tree = _as_type(expression, find)
    return read_data_type(tree, find) if tree else None


def wanted_type(expression: Node, find: Find) -> Type:
    """Where only a type can stand, so that a variable named `real` or `set` hides nothing."""

    def find_type(name: str) -> object:
        meaning = find(name)
        is_size = isinstance(meaning, Term) and meaning.type is INT and name not in TYPE_WORDS
        return meaning if is_size or (isinstance(meaning, Term) and meaning.type is TYPE) else None

    found = named_type(expression, find_type)
    if found is None:
        hint = "write int, real, a declared type, or one such as set(T)"
        raise error_at(first_token(expression), "a type should come here", hint)
    return found


def _as_type(expression: Node, find: Find) -> Node | None:
    if name := sole_name(expression):
        meaning = find(name)
        is_type = (
            meaning.type is TYPE if isinstance(meaning, Term) else not meaning and name in ("int", "real")
        )
        return Node("type", [name]) if is_type else None
    call, *more = expression.children
    if more or isinstance(call, Token) or call.rule != "call":
        return None
    head = first_token(call)
    if head in _SHAPED and not find(head) and len(sizes := nodes(nodes(call)[0])) < 3:
        return Node("type", [head, *sizes])
    parts = [_as_type(part, find) for part in nodes(nodes(call)[0])] if head in _COMPOUND else [None]
    return None if None in parts or find(head) else Node("type", [head, *filter(None, parts)])
