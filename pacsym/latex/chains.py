"""Builds the chains of a display from its pieces, and sets their reasons and conditions apart."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain as concatenated
from itertools import pairwise

from pacsym.latex import accounting, memberships, qualifiers, vocabulary
from pacsym.latex.layout import flat_nodes
from pacsym.latex.links import Chain, Link
from pacsym.latex.nodes import Node, Nodes, ends_operand, has, is_decimal_comma, spell, split, walk
from pacsym.latex.pieces import (
    LOOK_AHEAD,
    Piece,
    columns,
    cut_row,
    is_plain_range,
    is_range,
    is_reason,
    lists_values,
    paired_rows,
    trimmed,
)
from pacsym.latex.tokens import Token
from pacsym.latex.vocabulary import BINARY, GAP, LINKS, QUANTIFIERS, RELATIONS

_MAX_DOTS = 40  # the search for a pattern is slow
_GOES_ON = re.compile(r"(or|ou|etc|to|à|and so on)\b", re.IGNORECASE)
_ON = ("on", "sur")  # as in `on [-1, 1]`
_ORDERS = ("<", ">", r"\le", r"\ge")


def find_chains(tokens: Sequence[Token], environment: str) -> list[Chain]:
    nodes = flat_nodes(tokens)
    for dots in [node for node in walk(nodes) if node.sign == r"\dots"][_MAX_DOTS:]:
        dots.detail = vocabulary.SURPLUS
    in_system = has(nodes[:1], (vocabulary.SYSTEM,))
    rows = [split(row, ("&",))[0] for row in paired_rows(nodes[in_system:])]
    chains: list[Chain] = []
    beside: list[Chain] = []
    asides: list[Nodes] = []
    pieces: list[list[Piece]] = []
    for column in columns(rows):
        column = [cells for cells in column if any(map(trimmed, cells))]
        builder = _Builder(single_formula=environment == "multline")
        for cells, following in zip(column, [*column[1:], []], strict=False):
            pieces.append(cut_row(cells))
            builder.add_row(pieces[-1], cells, trimmed(list(concatenated(*following))))
        chains += builder.chains
        beside += builder.beside
        asides += builder.asides
    found = [chain if chain.links else accounting.with_hidden_relation(chain) for chain in chains]
    chains = [*filter(None, found), *beside] or list(filter(None, [accounting.without_claim(pieces)]))
    accounting.account_for(pieces, chains)
    accounting.attach_comments(nodes, chains)
    sides = [side for chain in chains for side in chain.sides]
    memberships.mark_counted(sides)
    complex_letters = memberships.mark_members(asides, sides)
    for chain in chains:
        chain.in_system = in_system
        _doubt_arrows(chain)
        _doubt_cases(chain)
        for left, link in zip(chain.sides, chain.links, strict=False):
            if link.sign.text in _ORDERS and memberships.shows([*left, *link.right], complex_letters):
                link.unread = link.unread or "complex numbers have no order"
    return chains


def _doubt_arrows(chain: Chain) -> None:
    """Between two relations, `\\to` may mean `implies`, and then neither is claimed."""
    signs = [spell([link.sign]) for link in chain.links]
    if r"\to" in signs[1:-1]:
        chain.restricted = True
        if len(signs) == 3:
            chain.unread = chain.unread or r"cannot tell whether \to is a limit or an implication"


def _doubt_cases(chain: Chain) -> None:
    """Rows that each have a condition of their own may be cases of the first side, and no chain."""
    for before, link in pairwise(chain.links):
        conditions = [sorted(map(spell, other.conditions)) for other in (before, link)]
        letters = [
            {n.text for c in other.conditions for n in walk(c) if n.is_name} for other in (before, link)
        ]
        is_other = conditions[0] != conditions[1] and letters[0] & letters[1]
        if is_other or (before.conditions and link.reason in vocabulary.OTHERWISE_WORDS):
            link.unread = link.unread or "cannot tell whether this row is another case; write its left side"


class _Builder:
    def __init__(self, single_formula: bool) -> None:
        self.single_formula = single_formula
        self.chains = [Chain()]
        self.beside: list[Chain] = []  # the further claims in the rows, which no later row continues
        self.asides: list[Nodes] = []  # all conditions and remarks
        self.closed = False  # punctuation ended the last row
        self.aligned_on_sign = False  # as against a list of formulas aligned on their left ends

    def add_row(self, pieces: list[Piece], cells: list[list[Node]], next_row: Nodes) -> None:
        starts = [at for at in range(1, len(pieces)) if _quantifies_next_claim(pieces, at)]
        for start, end in zip([0, *starts], [*starts, None], strict=True):
            earlier = self.chains[-1].conditions
            self.add_pieces(pieces[start:end], cells, next_row)
            if start:  # the earlier quantifiers may still hold of the letters that this one does not name
                letters = [
                    {n.text for c in group for n in c if n.is_name}
                    for group in (earlier, self.chains[-1].conditions)
                ]
                self.chains[-1].restricted |= not letters[0] <= letters[1]
        ranges = [piece.nodes for piece in pieces if vocabulary.UNIVERSAL_WORDS.match(piece.words)]
        if any(p.words in _ON and p.nodes and p.nodes[0].kind in ("group", "word") for p in pieces):
            ranges.append([node for node in walk(self.chains[-1].first) if node.is_name])
        self.chains[-1].ranges += filter(None, ranges)

    def add_pieces(self, pieces: list[Piece], cells: list[list[Node]], next_row: Nodes) -> None:
        main = next((i for i, piece in enumerate(pieces) if piece.nodes and not _is_aside(pieces, i)), None)
        if main is None:
            self.add_asides(pieces)
            return
        nodes = pieces[main].nodes
        indented = len(cells) > 1 and not trimmed(cells[0])
        if not self.continues(nodes, cells, next_row) or any(p.is_condition for p in pieces[:main]):
            self.start_chain()
        chain = self.chains[-1]
        self.asides += [piece.nodes for piece in pieces[:main]]
        for piece in pieces[:main]:
            chain.conditions += [_as_condition(piece, pieces)] if has(piece.nodes, RELATIONS) else []
        before = pieces[: main + (not chain.first)]
        chain.unread = chain.unread or _why_not_universal(before)
        chain.restricted |= _restrict_in_words(before)
        if has(nodes, LINKS):
            self.aligned_on_sign = not indented or nodes[0].sign in LINKS
        chain.extend(nodes)
        self.add_asides(pieces[main + 1 :], first_link=len(chain.links) - len(split(nodes, LINKS)[1]))
        self.closed = len(pieces) > main + 1 and pieces[main + 1].lead[:1] in (",", ".", ";")

    def start_chain(self) -> None:
        if self.chains[-1].first or self.chains[-1].links:
            self.chains.append(Chain())

    def continues(self, nodes: Nodes, cells: list[list[Node]], next_row: Nodes) -> bool:
        fills_first_column = len(cells) > 1 and bool(trimmed(cells[0]))
        indented = len(cells) > 1 and not fills_first_column
        pushed = has(next(filter(None, cells))[:1], (GAP,))
        chain, first = self.chains[-1], nodes[0].sign
        if first in LINKS or first in BINARY - {"-"} or (chain.last and not ends_operand(chain.last[-1])):
            return True
        if self.closed:
            return first == "-" and indented and not has([*nodes, *next_row[:1]], LINKS)
        if self.single_formula or (chain.links and not chain.last):
            return True
        if has(nodes, LINKS):
            return indented and first == "-" and (pushed or self.aligned_on_sign or not chain.links)
        return first == "-" or indented or not (fills_first_column or has(next_row[:1], LINKS))

    def add_asides(self, pieces: list[Piece], first_link: int = -1) -> None:
        mode, opening = "chain", ""
        for position, piece in enumerate(pieces):
            chain = self.chains[-1]
            links = chain.links[min(first_link, len(chain.links) - 1) :]
            in_condition, in_formula = mode == "condition", mode == "chain"
            before = pieces[position - 1].nodes if position else []
            follows_relation = mode == "remark" and has(before, LINKS)
            if piece.is_condition and follows_relation:
                mode = "remark"  # in `since A for x > 0`, the condition may be the reason's alone
            elif piece.is_condition or (in_condition and qualifiers.adds_condition(piece.words)):
                mode = "condition"
            elif in_condition and _starts_next_case(pieces, position):
                self.chains.append(Chain(conditions=chain.conditions))
                self.chains[-1].extend(piece.nodes)
                first_link = 0
                continue
            elif vocabulary.SO_WORDS.fullmatch(piece.words) and "&" not in piece.lead:
                mode = "chain"
            elif "&" in piece.lead or piece.words not in ("", *vocabulary.AND_WORDS):
                mode = "remark"
            goes_on = not in_formula and piece.words in ("", *vocabulary.AND_WORDS) and opening
            opening = opening if goes_on and "&" not in piece.lead else piece.words
            opens_remark = in_formula and mode == "remark" and "&" not in piece.lead
            is_strange = opens_remark and not qualifiers.is_remark(piece.words)
            unclear = f"cannot tell what '{piece.words}' adds"
            if mode != "chain" or is_range(piece.nodes) or not has(piece.nodes, LINKS):
                self.asides.append(piece.nodes)
            for link in links:
                link.unread = link.unread or _why_not_universal([piece])
                if in_condition and (why := _why_condition_is_cut(pieces[position - 1], piece, mode)):
                    link.unread = link.unread or why
                if mode == "condition" and _is_other_case(piece, link):
                    link.unread = link.unread or "its conditions may exclude one another; set the cases apart"
                if mode == "remark":
                    prose = [
                        node for node in walk([*piece.prose, *piece.nodes]) if node.kind in ("text", "word")
                    ]
                    link.cite(" ".join(n.text for n in prose), [r for n in prose for r in n.references])
                if mode != "condition":  # in `for $x$ small`, the condition goes on in words
                    link.restricted |= (in_condition and "&" not in piece.lead) or _may_restrict(piece, chain)
            if not piece.nodes:
                continue
            if not chain.is_complete and not chain.first:
                self.add_prefix(piece)
            elif has(piece.nodes[:1], BINARY - {"-"}) or (mode == "chain" and not has(piece.nodes, LINKS)):
                chain.last.append(
                    Node("error", f"cannot tell what '{spell(piece.nodes)}' adds", piece.nodes[0].token)
                )
            elif mode == "chain" and has(piece.nodes[:1], LINKS):
                chain.extend(piece.nodes)
            elif position == 0 and "&" not in piece.lead and has(piece.nodes[:1], LINKS):
                chain.last.append(Node("error", unclear, piece.nodes[0].token))
                chain.extend(piece.nodes)
            elif mode == "chain" and not chain.links and piece.lead.strip() == "," and position == 0:
                chain.unread = "cannot tell what a list before a relation claims; give each its own"
                chain.extend(piece.nodes)
            elif mode == "chain" and (piece.words or not _is_range_of(piece.nodes, chain)):
                self.chains.append(Chain(conditions=chain.conditions))
                self.chains[-1].extend(piece.nodes)
                first_link = 0
                if not chain.links and piece.lead == " " and not is_reason(chain.first[-1]):
                    self.chains[-1].unread = f"cannot tell what '{spell(chain.first)}' adds"
            elif is_strange and has(piece.nodes, LINKS) and not is_range(piece.nodes):
                self.chains.append(Chain(unread=_why_not_universal([piece]) or unclear))
                self.chains[-1].extend(piece.nodes)
                first_link = 0
            elif mode == "remark" and _is_further_claim(piece.nodes, opening):
                self.beside.append(
                    Chain(unread="it is beside a chain, and is no reason or condition; give it a row")
                )
                self.beside[-1].extend(piece.nodes)
            elif has(piece.nodes, RELATIONS) or has(
                piece.nodes[0].parts[0] if piece.nodes[0].parts else [], RELATIONS
            ):
                for link in links:
                    if mode == "condition":
                        link.conditions.append(_as_condition(piece, pieces))
                    else:
                        link.remarks.append(spell(piece.nodes))

    def add_prefix(self, piece: Piece) -> None:
        """A row that holds only a quantifier, before its chain."""
        chain = self.chains[-1]
        chain.unread = chain.unread or _why_not_universal([piece])
        signs = split(piece.nodes, LINKS)[1]
        if len(signs) > 1 and not is_range(piece.nodes):
            chain.unread = chain.unread or "cannot tell where the quantifier ends; put a comma after it"
            chain.extend(piece.nodes[piece.nodes.index(signs[0]) + 1 :])
        elif signs:
            chain.conditions.append(_as_condition(piece, [piece]))


def _as_condition(piece: Piece, row: Sequence[Piece]) -> list[Node]:
    """`for n = 1,2` lists two values. In French it may be one decimal, so there it has no reading."""
    sides, signs = split(piece.nodes, RELATIONS)
    if [sign.text for sign in signs] != ["="] or not has(sides[1], (",",)) or has(sides[1], (r"\dots",)):
        return piece.nodes
    is_decimal = len(sides[1]) == 3 and is_decimal_comma(sides[1], 1)
    if is_decimal and any(vocabulary.FRENCH_CONDITION_WORDS.fullmatch(other.words) for other in row):
        return [*sides[0], signs[0], Node("error", "a list or a decimal", signs[0].token)]
    values = [replace(node, tight=False) for node in sides[1]]
    return [*sides[0], replace(signs[0], text=r"\in"), Node("group", r"\{", signs[0].token, (values,), r"\}")]


def _is_further_claim(nodes: Nodes, words: str) -> bool:
    if not has(nodes, LINKS):
        return False
    return qualifiers.opens_claim(words) if words else not is_range(nodes) or has(nodes[:1], LINKS)


def _why_condition_is_cut(before: Piece, piece: Piece, mode: str) -> str:
    """What follows `for n = 1` may go on listing values, or may be the next claim."""
    if piece.is_condition or "&" in piece.lead or not has(before.nodes, RELATIONS):
        return ""
    is_listed = mode == "condition" and piece.nodes and not has(piece.nodes, LINKS)
    is_value = is_listed and not piece.nodes[0].is_name and not is_reason(piece.nodes[0])
    if is_value or _GOES_ON.match(piece.words):
        added = spell(piece.nodes) if is_listed else piece.words
        return f"cannot tell what '{added}' adds to the condition"
    is_apart = mode == "condition" and not piece.attached and not piece.words.endswith(before.words or "?")
    if is_apart and has(piece.nodes, LINKS) and not is_range(piece.nodes):
        return f"cannot tell whether '{spell(piece.nodes)}' is a condition or a claim"
    return ""


def _is_other_case(piece: Piece, link: Link) -> bool:
    """`for x > 1 and for x < 5` may not mean both at once, as it would with another letter."""
    if not qualifiers.adds_condition(piece.words):
        return False
    letters = [{spell([n]) for n in nodes if n.is_name} for nodes in (piece.nodes, *link.conditions)]
    return letters[0] in letters[1:]


def _quantifies_next_claim(pieces: Sequence[Piece], position: int) -> bool:
    """In `A, \\forall x > 0 : B` the quantifier is about B, which is no condition of A."""
    piece, following = pieces[position], pieces[position + 1 : position + 2]
    if piece.words not in QUANTIFIERS or not following or following[0].words:
        return False
    claim = following[0]
    letters = [node.text for node in walk(claim.nodes) if node.is_name]
    is_bound = is_range(claim.nodes) and len(set(letters)) == len(letters)
    if not has(claim.nodes, LINKS) or is_bound or "&" in claim.lead:
        return False
    recent = pieces[max(0, position - LOOK_AHEAD) : position]
    if not any(has(earlier.nodes, LINKS) and not earlier.is_condition for earlier in recent):
        return False
    return ":" in claim.lead or pieces[0].is_condition


def _why_not_universal(pieces: Sequence[Piece]) -> str:
    return next(filter(None, (qualifiers.why_unread(_prose(piece)) for piece in pieces)), "")


def _prose(piece: Piece) -> str:
    """The words before the piece, and those that open a bracket such as (if x > 0)."""
    opening = piece.nodes[0].inside[:1] if piece.nodes and piece.nodes[0].opens("(", "[") else []
    words = [node.text for node in opening if node.kind in ("text", "word") or node.sign in QUANTIFIERS]
    return (words[0] if words and piece.words in ("", "(…)") else piece.words).strip("( ")


def _restrict_in_words(pieces: Sequence[Piece]) -> bool:
    """As `for $n$ large,` does before a formula."""
    prose = [
        p.words for p in pieces if not p.is_condition and p.words.lower() not in vocabulary.NEUTRAL_WORDS
    ]
    prose = [words for words in prose if not vocabulary.SO_WORDS.fullmatch(words)]
    return any(map(qualifiers.restricts, prose)) or (bool(prose) and any(p.is_condition for p in pieces))


def _may_restrict(piece: Piece, chain: Chain) -> bool:
    if prose := _prose(piece):
        return qualifiers.restricts(prose)
    bracketed = len(piece.nodes) == 1 and piece.nodes[0].opens("(", "[")
    if bracketed and re.fullmatch(r"\[\d+\]", spell(piece.nodes)):  # in French, a modulus
        return True
    return _is_range_of(piece.nodes[0].inside if bracketed else piece.nodes, chain)


def _starts_next_case(pieces: Sequence[Piece], position: int) -> bool:
    """In `A if B, C if D`, C is a claim and not a second condition of A."""
    piece, following = pieces[position], pieces[position + 1 : position + 2]
    if not has(piece.nodes, LINKS) or piece.words not in ("", *vocabulary.AND_WORDS) or not following:
        return False
    is_last_case = following[0].words in vocabulary.OTHERWISE_WORDS
    own, next_ = ({node.text for node in p.nodes if node.is_name} for p in (piece, following[0]))
    is_claim = following[0].is_condition and (not is_plain_range(piece.nodes) or own <= next_)
    is_alike = any(p.is_condition and p.words == following[0].words for p in pieces[:position])
    return is_last_case or is_claim or is_alike


def _is_aside(pieces: Sequence[Piece], position: int) -> bool:
    """Whether a piece that comes before the row's formula is a reason or the range of a quantifier."""
    piece = pieces[position]
    if piece.is_condition or "&" in piece.lead:
        return True
    if not any(earlier.is_condition for earlier in pieces[:position]):
        return False
    more = any(has(later.nodes, LINKS) and not later.is_condition for later in pieces[position + 1 :])
    if not more or not has(piece.nodes, LINKS):
        return more
    placed = {node.text for p in pieces[:position] if has(p.nodes, LINKS) for node in p.nodes if node.is_name}
    is_again = placed.issuperset(node.text for node in piece.nodes if node.is_name)
    is_one_of_two = pieces[position + 1].words in vocabulary.AND_WORDS
    return is_plain_range(piece.nodes) and not (is_again and is_one_of_two)


def _is_range_of(nodes: Nodes, chain: Chain) -> bool:
    """Whether what stands after the chain says where it holds, as against starting another."""
    if lists_values(nodes) or not is_plain_range(nodes):
        return lists_values(nodes)
    if chain.first and chain.links and chain.links[0].sign.text == ":=":
        # What is said of the name just defined is a claim about it.
        return all(node.text != chain.first[0].text for node in nodes)
    return len(chain.first) != 1 or len(chain.last) > 1 or not chain.first[0].is_bare
