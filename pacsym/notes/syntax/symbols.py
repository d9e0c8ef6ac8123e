"""When two written symbols are the same, and what to call them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from pacsym.notation.latex_names import ACCENTS, name_to_latex, quantity_name, verbatim_name
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.nodes import Node, Nodes, names_in, spell

_NOT_NUMBERS = (r"\mathbb", r"\mathcal", r"\mathscr", r"\mathfrak")


def identify(node: Node) -> tuple[str, str]:
    """A symbol's key, which is its standard spelling, and a name for its variable."""
    if node.kind == "letter" and node.is_bare and node.text.isascii():
        return node.text, node.text.lstrip("\\")
    name = _identifier(node)
    if name is None:
        key = spell([node])
        return key, quantity_name(key)
    return _key_and_name(name, node.kind == "word")


@lru_cache(maxsize=5_000)
def _key_and_name(name: str, is_word: bool) -> tuple[str, str]:
    key = verbatim_name(name) if is_word else name_to_latex(name)
    return key, name if name_to_latex(name) == key else quantity_name(key)


def base_key(node: Node) -> str:
    """The key of the symbol without its power."""
    return stem_of(node) if node.sub is None else identify(node.without_sup())[0]


def stem_of(node: Node) -> str:
    if node.kind == "letter" and not node.primes and node.text.isascii():
        return node.text
    return identify(node.without_scripts())[0]


def _identifier(node: Node) -> str | None:
    if node.kind == "letter":
        name = node.text.lstrip("\\")
    elif node.kind == "word":
        is_word = node.detail == r"\mathit" or (node.detail == r"\mathrm" and len(node.text) > 1)
        name = node.text if is_word and node.text.isidentifier() else ""
    else:
        inside = node.inside
        on_letter = len(inside) == 1 and inside[0].kind == "letter" and inside[0].is_bare
        is_accented = on_letter and node.text[1:] in ACCENTS
        name = f"{inside[0].text}_{node.text[1:]}".lstrip("\\") if is_accented else ""
    if node.sub is not None:
        subscript = "".join(part.text for part in node.sub)
        if len(node.sub) == 1 and (node.sub[0].kind == "letter" or node.sub[0].sign in (r"\max", r"\min")):
            subscript = subscript.lstrip("\\")
        plain = all(part.is_bare and not part.parts and part.detail in ("", r"\mathrm") for part in node.sub)
        if not (plain and subscript.isalnum()) or subscript in (*ACCENTS, "star"):
            return None
        name = name and f"{name}_{subscript}"
    if node.sup is not None:
        if spell(node.sup) not in ("*", r"\star"):
            return None
        name = name and name + "_star"
    return name + "'" * node.primes if name else None


def may_not_be_a_number(node: Node) -> bool:
    """A script capital suggests a set."""
    return node.kind == "word" and node.detail in _NOT_NUMBERS


def is_number_set(node: Node) -> bool:
    return node.kind == "word" and node.detail == r"\mathbb" and node.text in ("N", "Z", "Q", "R", "C")


def is_bold(node: Node) -> bool:
    """Or under an arrow, as vectors are."""
    if node.kind == "command" and node.is_name:
        return node.text == r"\vec" or any(map(is_bold, node.inside))
    return node.kind == "word" and node.detail == r"\mathbf" and not node.text[0].isdigit()


@lru_cache(maxsize=5_000)
def in_other_type(key: str) -> frozenset[str]:
    """A bold vector has entries in plain type, so each changes with the other."""
    stem = key.partition("_")[0].partition("^")[0]
    if bold := re.fullmatch(r"\\(?:mathbf|vec)\{(.+)\}", stem):
        return frozenset([bold[1]])
    return frozenset([rf"\mathbf{{{stem}}}", rf"\vec{{{stem}}}"])


def in_either_type(keys: set[str]) -> set[str]:
    return keys.union(*map(in_other_type, keys))


def is_lower_case(key: str) -> bool:
    """A small Latin or Greek letter with no accent: by custom, not a random variable."""
    stem = key.partition("_")[0].partition("^")[0].strip("\\'")
    return stem.isalpha() and (stem.islower() or key.startswith("\\"))


def is_entry(node: Node) -> bool:
    """Beside a vector `w`, `w_j` is one of its entries and `w_t` another vector."""
    indices = [part for part in node.sub or () if part.kind != "symbol"]
    is_pair = len(indices) == 2 and all(part.sign not in vocabulary.SIGNS for part in node.sub or ())
    is_small = is_lower_case(node.text) and not is_bold(node)
    return is_pair or (is_small and any(part.text in ("i", "j") for part in indices))


def fuse_words(formulas: Iterable[list[Node]], named: Collection[str]) -> None:
    """Make a word of letters such as `err`, unless each also occurs apart."""
    lists = [part for nodes in formulas for part in _lists(nodes)]
    runs = [(nodes, start, end) for nodes in lists for start, end in _runs(nodes)]
    if all(end - start == 1 for _, start, end in runs):
        return
    runs_of: defaultdict[str, set[str]] = defaultdict(set, {name: {name} for name in named})
    for nodes, start, end in runs:
        word = "".join(letter.text for letter in nodes[start:end])
        for letter in word:
            runs_of[letter].add(word)
    for nodes, start, end in reversed(runs):
        word = "".join(letter.text for letter in nodes[start:end])
        applied = end < len(nodes) and nodes[end].opens("(")
        is_long = len(word) > 2 or (len(word) == 2 and word.isupper() and applied)
        is_word = is_long and (len(set(word)) < len(word) or any(len(runs_of[c]) == 1 for c in word))
        if is_word or (len(word) > 1 and word in named):
            first, last = nodes[start], nodes[end - 1]
            fused = replace(last, kind="word", text=word, detail=r"\mathit", guessed=word not in named)
            nodes[start:end] = [replace(fused, token=first.token, tight=first.tight)]


def _lists(nodes: list[Node]) -> list[list[Node]]:
    found = [nodes]
    for node in nodes:
        for part in node.parts:
            if part:
                found += _lists(part)
        if node.sup:
            found += _lists(node.sup)
    return found


def _runs(nodes: Nodes) -> Iterator[tuple[int, int]]:
    start = None
    for position, node in enumerate([*nodes, None]):
        is_latin = node is not None and node.kind == "letter" and len(node.text) == 1
        goes_on = is_latin and node and node.tight and node.sup is None and nodes[position - 1].is_bare
        if start is not None and not goes_on:
            yield start, position
            start = None
        if start is None and is_latin:
            start = position


def keys_in(nodes: Nodes) -> set[str]:
    """The keys of all symbols that are written there, with and without their subscripts."""
    names = names_in(nodes)
    keys = {*map(stem_of, names), *[base_key(node) for node in names if node.sub is not None]}
    # An index may be inside `abk`, or be set upright.
    return keys.union(*[n.text for n in names if n.guessed or (n.detail == r"\mathrm" and len(n.text) == 1)])
