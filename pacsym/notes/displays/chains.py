"""Builds the chains of a display from its pieces, and sets their reasons and conditions apart."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain as concatenated
from itertools import pairwise

from pacsym.notes.displays import accounting, piece_roles, qualifiers
from pacsym.notes.displays.links import Chain
from pacsym.notes.displays.pieces import Piece, columns, cut_row, is_reason, is_side_condition, trimmed
from pacsym.notes.phrases import display_words
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.tokens import Token
from pacsym.notes.sources.vocabulary import BINARY, GAP, LINKS
from pacsym.notes.syntax import memberships
from pacsym.notes.syntax.layout import flat_nodes
from pacsym.notes.syntax.nodes import Node, Nodes, ends_operand, names_in, names_of, spell, walk
from pacsym.notes.syntax.separators import has, is_relation, split

_MAX_DOTS = 40  # the search for a pattern is slow
_ORDERS = ("<", ">", r"\le", r"\ge")


def find_chains(tokens: Sequence[Token], environment: str) -> list[Chain]:
    nodes = flat_nodes(tokens)
    for dots in [node for node in walk(nodes) if node.sign == r"\dots"][_MAX_DOTS:]:
        dots.detail = vocabulary.SURPLUS
    in_system = has(nodes[:1], (vocabulary.SYSTEM,))
    chains: list[Chain] = []
    beside: list[Chain] = []
    asides: list[Nodes] = []
    pieces: list[list[Piece]] = []
    for column in columns(nodes[in_system:]):
        builder = _ChainBuilder(single_formula=environment == "multline")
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
    is_supposed = accounting.names_a_null_hypothesis(pieces)
    for chain in chains:
        chain.in_system = in_system
        chain.unread = qualifiers.SUPPOSED if is_supposed else chain.unread
        is_supposed |= chain.unread == qualifiers.SUPPOSED  # more constraints follow on the next rows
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
        one, other = ({n.text for c in row.conditions for n in names_in(c)} for row in (before, link))
        is_other = conditions[0] != conditions[1] and one & other
        if is_other or (before.conditions and link.reason in display_words.listed("otherwise")):
            link.unread = link.unread or "cannot tell whether this row is another case; write its left side"


class _ChainBuilder:
    def __init__(self, single_formula: bool) -> None:
        self.single_formula = single_formula
        self.chains = [Chain()]
        self.beside: list[Chain] = []  # the further claims in the rows, which no later row continues
        self.asides: list[Nodes] = []  # all conditions and remarks
        self.closed = False  # punctuation ended the last row
        self.aligned_on_sign = False  # as against a list of formulas aligned on their left ends

    def add_row(self, pieces: list[Piece], cells: list[list[Node]], next_row: Nodes) -> None:
        starts = [at for at in range(1, len(pieces)) if piece_roles.quantifies_next_claim(pieces, at)]
        for start, end in zip([0, *starts], [*starts, None], strict=True):
            earlier = self.chains[-1].conditions
            self.add_pieces(pieces[start:end], cells, next_row)
            if start:  # the earlier quantifiers may still hold of the letters that this one does not name
                old, new = (names_of(concatenated(*some)) for some in (earlier, self.chains[-1].conditions))
                self.chains[-1].restricted |= not old <= new
        ranges = [piece.nodes for piece in pieces if display_words.starts("universal", piece.words)]
        domains = [p.nodes[0] for p in pieces if p.words in display_words.listed("on") and p.nodes]
        if any(node.kind in ("group", "word") for node in domains):
            ranges.append(names_in(self.chains[-1].first))
        self.chains[-1].ranges += filter(None, ranges)

    def add_pieces(self, pieces: list[Piece], cells: list[list[Node]], next_row: Nodes) -> None:
        claims = (i for i, piece in enumerate(pieces) if piece.nodes and not piece_roles.is_aside(pieces, i))
        if (main := next(claims, None)) is None:
            self.add_asides(pieces)
            return
        nodes = pieces[main].nodes
        indented = len(cells) > 1 and not trimmed(cells[0])
        if not self.continues(nodes, cells, next_row) or any(p.is_condition for p in pieces[:main]):
            self.start_chain()
        chain = self.chains[-1]
        self.asides += [piece.nodes for piece in pieces[:main]]
        conditions = [piece for piece in pieces[:main] if is_relation(piece.nodes)]
        chain.conditions += [piece_roles.as_condition(piece, pieces) for piece in conditions]
        before = pieces[: main + (not chain.first)]
        chain.unread = chain.unread or piece_roles.why_not_universal(before)
        chain.restricted |= piece_roles.restrict_in_words(before)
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
            elif in_condition and piece_roles.starts_next_case(pieces, position):
                self.chains.append(Chain(conditions=chain.conditions).extend(piece.nodes))
                first_link = 0
                continue
            elif display_words.is_one("so", piece.words) and "&" not in piece.lead:
                mode = "chain"
            elif "&" in piece.lead or not qualifiers.only_joins(piece.words):
                mode = "remark"
            goes_on = not in_formula and qualifiers.only_joins(piece.words) and opening
            opening = opening if goes_on and "&" not in piece.lead else piece.words
            opens_remark = in_formula and mode == "remark" and "&" not in piece.lead
            is_strange = opens_remark and not qualifiers.is_remark(piece.words)
            unclear = qualifiers.why_unclear(piece.words)
            if mode != "chain" or is_side_condition(piece.nodes) or not has(piece.nodes, LINKS):
                self.asides.append(piece.nodes)
            for link in links:
                link.unread = link.unread or piece_roles.why_not_universal([piece])
                if in_condition and not link.unread:
                    link.unread = piece_roles.why_condition_is_cut(pieces[position - 1], piece, mode)
                if mode == "condition" and piece_roles.is_other_case(piece, link):
                    link.unread = link.unread or "its conditions may exclude one another; set the cases apart"
                if mode == "remark":
                    prose = [n for n in walk([*piece.prose, *piece.nodes]) if n.kind in ("text", "word")]
                    link.cite(" ".join(n.text for n in prose), [r for n in prose for r in n.references])
                if mode != "condition":  # in `for $x$ small`, the condition goes on in words
                    link.restricted |= in_condition and "&" not in piece.lead
                    link.restricted |= piece_roles.may_restrict(piece, chain)
            if not piece.nodes:
                continue
            if not chain.is_complete and not chain.first:
                self.add_prefix(piece)
            elif has(piece.nodes[:1], BINARY - {"-"}) or (mode == "chain" and not has(piece.nodes, LINKS)):
                why = qualifiers.why_unclear(spell(piece.nodes))
                chain.last.append(Node("error", why, piece.nodes[0].token))
            elif mode == "chain" and has(piece.nodes[:1], LINKS):
                chain.extend(piece.nodes)
            elif position == 0 and "&" not in piece.lead and has(piece.nodes[:1], LINKS):
                chain.last.append(Node("error", unclear, piece.nodes[0].token))
                chain.extend(piece.nodes)
            elif mode == "chain" and not chain.links and piece.lead.strip() == "," and position == 0:
                chain.unread = "cannot tell what a list before a relation claims; give each its own"
                chain.extend(piece.nodes)
            elif mode == "chain" and (piece.words or not piece_roles.is_condition_of(piece.nodes, chain)):
                self.chains.append(Chain(conditions=chain.conditions).extend(piece.nodes))
                first_link = 0
                if not chain.links and piece.lead == " " and not is_reason(chain.first[-1]):
                    self.chains[-1].unread = qualifiers.why_unclear(spell(chain.first))
            elif is_strange and has(piece.nodes, LINKS) and not is_side_condition(piece.nodes):
                why = piece_roles.why_not_universal([piece]) or unclear
                self.chains.append(Chain(unread=why).extend(piece.nodes))
                first_link = 0
            elif mode == "remark" and piece_roles.is_further_claim(piece.nodes, opening):
                why = "it is beside a chain, and is no reason or condition; give it a row"
                self.beside.append(Chain(unread=why).extend(piece.nodes))
            elif any(map(is_relation, (piece.nodes, *piece.nodes[0].parts[:1]))):
                for link in links:
                    if mode == "condition":
                        link.conditions.append(piece_roles.as_condition(piece, pieces))
                    else:
                        link.remarks.append(spell(piece.nodes))

    def add_prefix(self, piece: Piece) -> None:
        """A row that holds only a quantifier, before its chain."""
        chain = self.chains[-1]
        chain.unread = chain.unread or piece_roles.why_not_universal([piece])
        signs = split(piece.nodes, LINKS)[1]
        if len(signs) > 1 and not is_side_condition(piece.nodes):
            chain.unread = chain.unread or "cannot tell where the quantifier ends; put a comma after it"
            chain.extend(piece.nodes[piece.nodes.index(signs[0]) + 1 :])
        elif signs:
            chain.conditions.append(piece_roles.as_condition(piece, [piece]))
