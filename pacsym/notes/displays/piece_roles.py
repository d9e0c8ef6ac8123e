"""Tells whether a piece beside a formula is a condition, a remark or the next claim."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from pacsym.notes.displays import qualifiers
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.displays.pieces import LOOK_AHEAD, Piece, is_reason, is_side_condition, lists_values
from pacsym.notes.phrases import display_words
from pacsym.notes.sources.vocabulary import LINKS, QUANTIFIERS
from pacsym.notes.syntax.nodes import Node, Nodes, is_lone_name, names_in, names_of, spell
from pacsym.notes.syntax.separators import has, is_decimal_comma, is_relation, sides_of


def as_condition(piece: Piece, row: Sequence[Piece]) -> list[Node]:
    """`for n = 1,2` lists two values. In French it may be one decimal, so there it has no reading."""
    sides, signs = sides_of(piece.nodes)
    if [sign.text for sign in signs] != ["="] or not has(sides[1], (",",)) or has(sides[1], (r"\dots",)):
        return piece.nodes
    is_decimal = len(sides[1]) == 3 and is_decimal_comma(sides[1], 1)
    if is_decimal and any(display_words.is_one("condition_with_decimal_comma", other.words) for other in row):
        return [*sides[0], signs[0], Node("error", "a list or a decimal", signs[0].token)]
    values = [replace(node, tight=False) for node in sides[1]]
    return [*sides[0], replace(signs[0], text=r"\in"), Node("group", r"\{", signs[0].token, (values,), r"\}")]


def is_further_claim(nodes: Nodes, words: str) -> bool:
    if not has(nodes, LINKS):
        return False
    return qualifiers.opens_claim(words) if words else not is_side_condition(nodes) or has(nodes[:1], LINKS)


def why_condition_is_cut(before: Piece, piece: Piece, mode: str) -> str:
    """What follows `for n = 1` may go on listing values, or may be the next claim."""
    if piece.is_condition or "&" in piece.lead or not is_relation(before.nodes):
        return ""
    is_listed = mode == "condition" and piece.nodes and not has(piece.nodes, LINKS)
    is_value = is_listed and not piece.nodes[0].is_name and not is_reason(piece.nodes[0])
    if is_value or display_words.starts("list_goes_on", piece.words):
        added = spell(piece.nodes) if is_listed else piece.words
        return f"cannot tell what '{added}' adds to the condition"
    is_apart = mode == "condition" and not piece.attached and not piece.words.endswith(before.words or "?")
    if is_apart and has(piece.nodes, LINKS) and not is_side_condition(piece.nodes):
        return f"cannot tell whether '{spell(piece.nodes)}' is a condition or a claim"
    return ""


def is_other_case(piece: Piece, link: Link) -> bool:
    """`for x > 1 and for x < 5` may not mean both at once, as it would with another letter."""
    if not qualifiers.adds_condition(piece.words):
        return False
    letters = [{spell([n]) for n in nodes if n.is_name} for nodes in (piece.nodes, *link.conditions)]
    return letters[0] in letters[1:]


def quantifies_next_claim(pieces: Sequence[Piece], position: int) -> bool:
    """In `A, \\forall x > 0 : B` the quantifier is about B, which is no condition of A."""
    piece, following = pieces[position], pieces[position + 1 : position + 2]
    if piece.words not in QUANTIFIERS or not following or following[0].words:
        return False
    claim = following[0]
    letters = [node.text for node in names_in(claim.nodes)]
    is_bound = is_side_condition(claim.nodes) and len(set(letters)) == len(letters)
    if not has(claim.nodes, LINKS) or is_bound or "&" in claim.lead:
        return False
    recent = pieces[max(0, position - LOOK_AHEAD) : position]
    if not any(has(earlier.nodes, LINKS) and not earlier.is_condition for earlier in recent):
        return False
    return ":" in claim.lead or pieces[0].is_condition


def why_not_universal(pieces: Sequence[Piece]) -> str:
    return next(filter(None, (qualifiers.why_unread(_prose(piece)) for piece in pieces)), "")


def _prose(piece: Piece) -> str:
    """The words before the piece, and those that open a bracket such as (if x > 0)."""
    opening = piece.nodes[0].inside[:1] if piece.nodes and piece.nodes[0].opens("(", "[") else []
    words = [node.text for node in opening if node.kind in ("text", "word") or node.sign in QUANTIFIERS]
    return (words[0] if words and piece.words in ("", "(…)") else piece.words).strip("( ")


def restrict_in_words(pieces: Sequence[Piece]) -> bool:
    """As `for $n$ large,` does before a formula."""
    prose = [p.words for p in pieces if not p.is_condition and not qualifiers.says_nothing(p.words)]
    prose = [words for words in prose if not display_words.is_one("so", words)]
    return any(map(qualifiers.restricts, prose)) or (bool(prose) and any(p.is_condition for p in pieces))


def may_restrict(piece: Piece, chain: Chain) -> bool:
    if prose := _prose(piece):
        return qualifiers.restricts(prose)
    bracketed = len(piece.nodes) == 1 and piece.nodes[0].opens("(", "[")
    if bracketed and re.fullmatch(r"\[\d+\]", spell(piece.nodes)):  # in French, a modulus
        return True
    return is_condition_of(piece.nodes[0].inside if bracketed else piece.nodes, chain)


def starts_next_case(pieces: Sequence[Piece], position: int) -> bool:
    """In `A if B, C if D`, C is a claim and not a second condition of A."""
    piece, following = pieces[position], pieces[position + 1 : position + 2]
    if not has(piece.nodes, LINKS) or not qualifiers.only_joins(piece.words) or not following:
        return False
    is_last_case = following[0].words in display_words.listed("otherwise")
    own, next_ = (names_of(p.nodes) for p in (piece, following[0]))
    is_claim = following[0].is_condition and (not _bounds_a_letter(piece.nodes) or own <= next_)
    is_alike = any(p.is_condition and p.words == following[0].words for p in pieces[:position])
    return is_last_case or is_claim or is_alike


def is_aside(pieces: Sequence[Piece], position: int) -> bool:
    """Whether a piece that comes before the row's formula is a reason or the range of a quantifier."""
    piece = pieces[position]
    if piece.is_condition or "&" in piece.lead:
        return True
    if not any(earlier.is_condition for earlier in pieces[:position]):
        return False
    more = any(has(later.nodes, LINKS) and not later.is_condition for later in pieces[position + 1 :])
    if not more or not has(piece.nodes, LINKS):
        return more
    placed = names_of(node for p in pieces[:position] if has(p.nodes, LINKS) for node in p.nodes)
    is_again = names_of(piece.nodes) <= placed
    is_one_of_two = pieces[position + 1].words in display_words.listed("and")
    return _bounds_a_letter(piece.nodes) and not (is_again and is_one_of_two)


def is_condition_of(nodes: Nodes, chain: Chain) -> bool:
    """Whether what stands after the chain says where it holds, as against starting another."""
    if lists_values(nodes) or not _bounds_a_letter(nodes):
        return lists_values(nodes)
    if chain.first and chain.links and chain.links[0].sign.text == ":=":
        # What is said of the name just defined is a claim about it.
        return all(node.text != chain.first[0].text for node in nodes)
    return len(chain.first) != 1 or len(chain.last) > 1 or not chain.first[0].is_bare


def _bounds_a_letter(nodes: Nodes) -> bool:
    """A range of a letter as it stands, which `2^n \\ge n^2` is not."""
    return is_side_condition(nodes) and any(map(is_lone_name, sides_of(nodes)[0]))
