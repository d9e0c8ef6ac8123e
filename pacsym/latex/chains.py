"""Cuts a display into chains of relations, and sets their reasons and conditions apart."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain as concatenated

from pacsym.latex import memberships, qualifiers, vocabulary
from pacsym.latex.brackets import paired
from pacsym.latex.layout import CITATION, error_node, flat_nodes
from pacsym.latex.nodes import (
    Node,
    Nodes,
    Unreadable,
    ends_operand,
    has,
    is_decimal_comma,
    spell,
    split,
    walk,
)
from pacsym.latex.tokens import Token
from pacsym.latex.vocabulary import BINARY, PUNCTUATION, QUANTIFIERS, RELATIONS

LINKS = RELATIONS | vocabulary.ARROWS
_MAX_ROWS_IN_A_BRACKET = 12
_MAX_DOTS = 40  # the search for a pattern is slow
_GAP = r"\quad"
_MAY_SEPARATE = PUNCTUATION | QUANTIFIERS | vocabulary.CONNECTIVES | {"&", _GAP}
_LOOK_AHEAD = 200
_NEUTRAL_WORDS = vocabulary.AND_WORDS | {"", "we have", "on a"}
_ORDERS = ("<", ">", r"\le", r"\ge")


@dataclass(eq=False)
class Link:
    """A relation sign and what follows it."""

    sign: Node
    right: list[Node] = field(default_factory=list)
    conditions: list[list[Node]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # those that hold a relation of their own
    unread: str = ""
    restricted: bool = False  # something that is not assumed may say for which values it is claimed
    references: list[str] = field(default_factory=list)  # the labels cited over its sign or beside it
    reason: str = ""  # the words there

    def cite(self, words: str, references: Sequence[str]) -> None:
        self.references = list(dict.fromkeys([*self.references, *references]))
        self.reason = " ".join([*self.reason.split(), *words.replace(CITATION, "").strip(" ()[].,;").split()])


@dataclass(eq=False)
class Chain:
    first: list[Node] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    conditions: list[list[Node]] = field(default_factory=list)  # of a quantifier that comes before it
    unread: str = ""
    restricted: bool = False
    in_system: bool = False  # one of several relations in a brace, which are often to be solved

    @property
    def last(self) -> list[Node]:
        return self.links[-1].right if self.links else self.first

    @property
    def is_complete(self) -> bool:
        return bool(self.links and self.last and ends_operand(self.last[-1]))

    def extend(self, nodes: Nodes) -> None:
        pieces, signs = split(nodes, LINKS)
        self.last.extend(pieces[0])
        for sign, piece in zip(signs, pieces[1:], strict=True):
            if self.links and not self.last and self.links[-1].sign.text == sign.text:
                self.links.pop()  # the sign is written at the end of one row and at the start of the next
            elif self.links and self.links[-1].sign.text == sign.text and spell(self.last) == r"\dots":
                self.links.pop()  # a < ... < b says at least that a < b
            self.links.append(Link(sign, piece))
            self.links[-1].cite(sign.reason, sign.references)


@dataclass(eq=False)
class _Piece:
    """A stretch of a row with no prose or punctuation in it."""

    lead: str  # the words, punctuation or quantifier before it; `&` starts a side column
    nodes: list[Node] = field(default_factory=list)
    prose: list[Node] = field(default_factory=list)  # the nodes that the lead was made of
    attached: bool = False  # no gap or punctuation sets its words apart from the formula before

    @property
    def words(self) -> str:
        return self.lead.strip(" ,;:.&")

    @property
    def is_condition(self) -> bool:
        return self.words in QUANTIFIERS or bool(vocabulary.CONDITION_WORDS.fullmatch(self.words))


def find_chains(tokens: Sequence[Token], environment: str) -> list[Chain]:
    nodes = flat_nodes(tokens)
    for dots in [node for node in walk(nodes) if node.sign == r"\dots"][_MAX_DOTS:]:
        dots.detail = vocabulary.SURPLUS
    in_system = has(nodes[:1], (vocabulary.SYSTEM,))
    rows = [split(row, ("&",))[0] for row in _paired_rows(nodes[in_system:])]
    chains: list[Chain] = []
    asides: list[Nodes] = []
    for column in _columns(rows):
        column = [cells for cells in column if any(map(_trimmed, cells))]
        builder = _Builder(single_formula=environment == "multline")
        for cells, following in zip(column, [*column[1:], []], strict=False):
            builder.add_row(cells, _trimmed(list(concatenated(*following))))
        chains += builder.chains
        asides += builder.asides
    chains = [chain for chain in chains if chain.links] or list(filter(None, map(_with_unknown_sign, chains)))
    sides = [side for chain in chains for side in (chain.first, *(link.right for link in chain.links))]
    memberships.mark_counted(sides)
    complex_letters = memberships.mark_members(asides, sides)
    for chain in chains:
        chain.in_system = in_system
        _doubt_arrows(chain)
        for left, link in zip(
            [chain.first, *(link.right for link in chain.links)], chain.links, strict=False
        ):
            if link.sign.text in _ORDERS and memberships.shows([*left, *link.right], complex_letters):
                link.unread = link.unread or "complex numbers have no order"
    return chains


def _with_unknown_sign(chain: Chain) -> Chain | None:
    """In a display with no relation, an unknown command between two operands may be one."""
    for at, node in enumerate(chain.first[1:-1], 1):
        is_unknown = node.kind == "symbol" and node.text[0] == "\\" and node.text not in vocabulary.KNOWN
        if is_unknown and not node.parts and ends_operand(chain.first[at - 1]):
            why = f"unknown command {node.text}; define it with \\newcommand"
            return Chain(chain.first[:at], [Link(node, chain.first[at + 1 :], unread=why)])
    return None


def _doubt_arrows(chain: Chain) -> None:
    """Between two relations, `\\to` may mean `implies`, and then neither is claimed."""
    signs = [spell([link.sign]) for link in chain.links]
    if r"\to" in signs[1:-1]:
        chain.restricted = True
        if len(signs) == 3:
            chain.unread = chain.unread or r"cannot tell whether \to is a limit or an implication"


def _paired_rows(nodes: Nodes) -> Iterator[list[Node]]:
    """A bracket may stay open over several rows. A fault in one row does not spoil the others."""
    rows = split(nodes, (r"\\",))[0]
    start = 0
    while start < len(rows):
        gathered: list[Node] = []
        failure = None
        for end in range(start, min(start + _MAX_ROWS_IN_A_BRACKET, len(rows))):
            if failure and has([node for node in rows[end] if node.sign not in ("&", _GAP)][:1], LINKS):
                break
            gathered += rows[end]
            try:
                yield paired(gathered)
            except Unreadable as error:
                failure = failure or error
            else:
                start, failure = end, None
                break
        if failure:
            yield _spoilt(rows[start], error_node(failure))
        start += 1


def _spoilt(row: Nodes, error: Node) -> list[Node]:
    result, depth = [], 0
    for node in row:
        depth += (node.sign in vocabulary.BRACKETS) - (node.sign in vocabulary.BRACKETS.values())
        if node.sign in ("&", _GAP) or (node.sign in LINKS and depth <= 0):
            result.append(node)
        elif not result or result[-1] is not error:
            result.append(error)
    hidden = [node for node in row if node.sign in LINKS] if depth > 0 and not has(result, LINKS) else []
    return [*result, hidden[-1], error] if hidden else result


def _trimmed(nodes: Nodes) -> list[Node]:
    return [node for node in nodes if node.sign != _GAP]


def _columns(rows: list[list[list[Node]]]) -> Iterator[list[list[list[Node]]]]:
    """In `a &= b & c &= d`, a second chain stands beside the first."""

    def starts_chain(cells: list[list[Node]], at: int) -> bool:
        before, left, right = (_trimmed(cell) for cell in [*cells[at - 1 : at + 2], [], [], []][:3])
        if not (before and left and right and ends_operand(before[-1])) or left[0].sign in BINARY - {"-"}:
            return False
        return right[0].sign in RELATIONS and not has(left, LINKS) and all(n.kind != "text" for n in left)

    starts = sorted({at for cells in rows for at in range(2, len(cells), 2) if starts_chain(cells, at)})
    for start, end in zip([0, *starts], [*starts, None], strict=True):
        yield [cells[start:end] for cells in rows]


class _Builder:
    def __init__(self, single_formula: bool) -> None:
        self.single_formula = single_formula
        self.chains = [Chain()]
        self.asides: list[Nodes] = []  # all conditions and remarks
        self.closed = False  # punctuation ended the last row
        self.aligned_on_sign = False  # as against a list of formulas aligned on their left ends

    def add_row(self, cells: list[list[Node]], next_row: Nodes) -> None:
        pieces = _pieces(cells)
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

    def add_pieces(self, pieces: list[_Piece], cells: list[list[Node]], next_row: Nodes) -> None:
        main = next((i for i, piece in enumerate(pieces) if piece.nodes and not _is_aside(pieces, i)), None)
        if main is None:
            self.add_asides(pieces)
            return
        nodes = pieces[main].nodes
        indented = len(cells) > 1 and not _trimmed(cells[0])
        if not self.continues(nodes, cells, next_row) or any(p.is_condition for p in pieces[:main]):
            self.start_chain()
        chain = self.chains[-1]
        self.asides += [piece.nodes for piece in pieces[:main]]
        for piece in pieces[:main]:
            chain.conditions += [_as_condition(piece, pieces)] if has(piece.nodes, RELATIONS) else []
        before = pieces[: main + (not chain.first)]
        chain.unread = chain.unread or _why_not_universal(before)
        if not chain.first and re.search(r"\b(of|de|du|des)$", pieces[main].words):
            chain.unread = chain.unread or f"cannot tell what '{pieces[main].words}' adds"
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
        fills_first_column = len(cells) > 1 and bool(_trimmed(cells[0]))
        indented = len(cells) > 1 and not fills_first_column
        pushed = has(next(filter(None, cells))[:1], (_GAP,))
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

    def add_asides(self, pieces: list[_Piece], first_link: int = -1) -> None:
        mode = "chain"
        for position, piece in enumerate(pieces):
            chain = self.chains[-1]
            links = chain.links[min(first_link, len(chain.links) - 1) :]
            in_condition, in_formula = mode == "condition", mode == "chain"
            if piece.is_condition or (in_condition and qualifiers.adds_condition(piece.words)):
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
            opens_remark = in_formula and mode == "remark" and "&" not in piece.lead
            is_strange = opens_remark and not qualifiers.is_remark(piece.words)
            unclear = f"cannot tell what '{piece.words}' adds"
            if mode != "chain" or _is_range(piece.nodes) or not has(piece.nodes, LINKS):
                self.asides.append(piece.nodes)
            for link in links:
                link.unread = link.unread or _why_not_universal([piece])
                if is_strange and piece.attached:
                    link.unread = link.unread or unclear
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
            elif mode == "chain" and (piece.words or not _is_range(piece.nodes, chain)):
                self.chains.append(Chain(conditions=chain.conditions))
                self.chains[-1].extend(piece.nodes)
                first_link = 0
                if not chain.links and piece.lead == " " and not _is_reason(chain.first[-1]):
                    self.chains[-1].unread = f"cannot tell what '{spell(chain.first)}' adds"
            elif is_strange and has(piece.nodes, LINKS) and not _is_range(piece.nodes):
                self.chains.append(Chain(unread=_why_not_universal([piece]) or unclear))
                self.chains[-1].extend(piece.nodes)
                first_link = 0
            elif has(piece.nodes, RELATIONS) or has(
                piece.nodes[0].parts[0] if piece.nodes[0].parts else [], RELATIONS
            ):
                for link in links:
                    if mode == "condition":
                        link.conditions.append(_as_condition(piece, pieces))
                    else:
                        link.remarks.append(spell(piece.nodes))

    def add_prefix(self, piece: _Piece) -> None:
        """A row that holds only a quantifier, before its chain."""
        chain = self.chains[-1]
        chain.unread = chain.unread or _why_not_universal([piece])
        signs = split(piece.nodes, LINKS)[1]
        if len(signs) > 1 and not _is_range(piece.nodes):
            chain.unread = chain.unread or "cannot tell where the quantifier ends; put a comma after it"
            chain.extend(piece.nodes[piece.nodes.index(signs[0]) + 1 :])
        elif signs:
            chain.conditions.append(_as_condition(piece, [piece]))


def _as_condition(piece: _Piece, row: Sequence[_Piece]) -> list[Node]:
    """`for n = 1,2` lists two values. In French it may be one decimal, so there it has no reading."""
    sides, signs = split(piece.nodes, RELATIONS)
    if [sign.text for sign in signs] != ["="] or not has(sides[1], (",",)) or has(sides[1], (r"\dots",)):
        return piece.nodes
    is_decimal = len(sides[1]) == 3 and is_decimal_comma(sides[1], 1)
    if is_decimal and any(vocabulary.FRENCH_CONDITION_WORDS.fullmatch(other.words) for other in row):
        return [*sides[0], signs[0], Node("error", "a list or a decimal", signs[0].token)]
    values = [replace(node, tight=False) for node in sides[1]]
    return [*sides[0], replace(signs[0], text=r"\in"), Node("group", r"\{", signs[0].token, (values,), r"\}")]


def _is_other_case(piece: _Piece, link: Link) -> bool:
    """`for x > 1 and for x < 5` may not mean both at once, as it would with another letter."""
    if not qualifiers.adds_condition(piece.words):
        return False
    letters = [{spell([n]) for n in nodes if n.is_name} for nodes in (piece.nodes, *link.conditions)]
    return letters[0] in letters[1:]


def _quantifies_next_claim(pieces: Sequence[_Piece], position: int) -> bool:
    """In `A, \\forall x > 0 : B` the quantifier is about B, which is no condition of A."""
    piece, following = pieces[position], pieces[position + 1 : position + 2]
    if piece.words not in QUANTIFIERS or not following or following[0].words:
        return False
    claim = following[0]
    letters = [node.text for node in walk(claim.nodes) if node.is_name]
    is_range = _is_range(claim.nodes) and len(set(letters)) == len(letters)
    if not has(claim.nodes, LINKS) or is_range or "&" in claim.lead:
        return False
    recent = pieces[max(0, position - _LOOK_AHEAD) : position]
    if not any(has(earlier.nodes, LINKS) and not earlier.is_condition for earlier in recent):
        return False
    return ":" in claim.lead or pieces[0].is_condition


def _why_not_universal(pieces: Sequence[_Piece]) -> str:
    return next(filter(None, (qualifiers.why_unread(_prose(piece)) for piece in pieces)), "")


def _prose(piece: _Piece) -> str:
    """The words before the piece, and those that open a bracket such as (if x > 0)."""
    opening = piece.nodes[0].inside[:1] if piece.nodes and piece.nodes[0].opens("(", "[") else []
    words = [node.text for node in opening if node.kind in ("text", "word") or node.sign in QUANTIFIERS]
    return (words[0] if words and piece.words in ("", "(…)") else piece.words).strip("( ")


def _restrict_in_words(pieces: Sequence[_Piece]) -> bool:
    """As `for $n$ large,` does before a formula."""
    prose = [p.words for p in pieces if not p.is_condition and p.words.lower() not in _NEUTRAL_WORDS]
    prose = [words for words in prose if not vocabulary.SO_WORDS.fullmatch(words)]
    return any(map(qualifiers.restricts, prose)) or (bool(prose) and any(p.is_condition for p in pieces))


def _may_restrict(piece: _Piece, chain: Chain) -> bool:
    if prose := _prose(piece):
        return qualifiers.restricts(prose)
    bracketed = len(piece.nodes) == 1 and piece.nodes[0].opens("(", "[")
    return _is_range(piece.nodes[0].inside if bracketed else piece.nodes, chain)


def _starts_next_case(pieces: Sequence[_Piece], position: int) -> bool:
    """In `A if B, C if D`, C is a claim and not a second condition of A."""
    piece, following = pieces[position], pieces[position + 1 : position + 2]
    if not has(piece.nodes, LINKS) or piece.words not in ("", *vocabulary.AND_WORDS) or not following:
        return False
    is_last_case = following[0].words in vocabulary.OTHERWISE_WORDS
    return is_last_case or any(p.is_condition and p.words == following[0].words for p in pieces[:position])


def _is_aside(pieces: Sequence[_Piece], position: int) -> bool:
    """Whether a piece that comes before the row's formula is a reason or the range of a quantifier."""
    piece = pieces[position]
    if piece.is_condition or "&" in piece.lead:
        return True
    if not any(earlier.is_condition for earlier in pieces[:position]):
        return False
    more = any(has(later.nodes, LINKS) and not later.is_condition for later in pieces[position + 1 :])
    return more and (_is_range(piece.nodes) or not has(piece.nodes, LINKS))


def _is_range(nodes: Nodes, after: Chain | None = None) -> bool:
    """Whether it reads like `x > 0` or `i = 1`, which say where a formula holds."""
    sides, signs = split(nodes, RELATIONS)
    if len(signs) == 1 and len(sides[0]) == 1 and has(sides[1], (",",)):
        return True
    if (
        not signs
        or any(len(side) > 2 for side in sides)
        or not any(len(s) == 1 and s[0].is_name for s in sides)
    ):
        return False
    if signs[0].text != r"\in" and any(node.opens("(", "[") for side in sides for node in side):
        return False
    if after and after.first and after.links and after.links[0].sign.text == ":=":
        # What is said of the name just defined is a claim about it.
        return all(node.text != after.first[0].text for node in nodes)
    return after is None or len(after.first) != 1 or len(after.last) > 1 or not after.first[0].is_bare


def _pieces(cells: list[list[Node]]) -> list[_Piece]:
    nodes = _joined_cells(cells)
    pieces = [_Piece("")]
    for position, node in enumerate(nodes):
        piece = pieces[-1]
        if node.kind not in ("text", "group") and node.sign not in _MAY_SEPARATE:
            piece.nodes.append(node)
            continue
        rest = nodes[position + 1 : position + _LOOK_AHEAD]
        attached = bool(piece.nodes) and nodes[position - 1].sign != _GAP
        is_inside = _joins_statements(node, piece, rest) or (attached and _is_argument(node))
        lead = None if is_inside else _separator(node, piece.nodes, rest)
        if lead is None or is_decimal_comma(nodes, position) or _goes_on_listing(pieces, node, rest):
            piece.nodes += [] if node.sign == _GAP else [node]
        elif piece.nodes or (piece.is_condition and lead.strip()):
            pieces.append(_Piece(lead, prose=[node], attached=attached and node.kind == "text"))
        else:
            piece.lead = (
                "," + lead
                if lead in QUANTIFIERS and piece.words in vocabulary.AND_WORDS
                else piece.lead + lead
            )
            piece.prose.append(node)
    return pieces


def _is_argument(node: Node) -> bool:
    """The bracket of `P(\\text{no rain})` is part of the formula, and `(\\text{by Jensen})` is not."""
    words = node.inside[0].text if node.kind == "group" and node.inside else None
    return words is not None and not qualifiers.opens_remark(words) and not qualifiers.why_unread(words)


def _joins_statements(node: Node, piece: _Piece, rest: Nodes) -> bool:
    """In `a > 0 and b > 0 \\implies ...`, the `and` is inside one formula and does not start another."""
    words = vocabulary.AND_WORDS | vocabulary.OR_WORDS
    joins = node.sign == r"\wedge" or (node.kind == "text" and node.text in words)
    if piece.is_condition or not has(piece.nodes, LINKS):
        return False
    if has(piece.nodes, vocabulary.ARROWS):
        return joins
    return has(rest, vocabulary.ARROWS) and (joins or node.sign == ",")


def _goes_on_listing(pieces: Sequence[_Piece], node: Node, rest: Nodes) -> bool:
    """The commas of `i = 1, \\dots, n` and of `\\forall x, y > 0` do not end them."""
    if node.sign != ",":
        return False
    piece, item = pieces[-1], split(rest, PUNCTUATION | {_GAP, "&"})[0][0]
    if piece.is_condition and piece.nodes and all(part.is_name or part.sign == "," for part in piece.nodes):
        has_formula = has(rest[len(item) :], LINKS) or has(pieces[0].nodes, LINKS)
        is_new = bool(item) and item[0].is_name and item[0].text not in [part.text for part in piece.nodes]
        return has_formula and is_new and (len(item) == 1 or (has(item[1:2], RELATIONS) and _is_range(item)))
    if not has(piece.nodes, ("=",)):
        return False
    return bool(item) and not has(item, LINKS | QUANTIFIERS) and all(part.kind != "text" for part in item)


def _joined_cells(cells: list[list[Node]]) -> list[Node]:
    """An `&` is kept only where it starts a side column."""
    nodes: list[Node] = []
    for cell in cells:
        before, after = _trimmed(nodes), _trimmed(cell)
        ended = before and after and ends_operand(before[-1]) and after[0].sign not in LINKS | BINARY
        if ended and (has(before, LINKS) or before[0].sign in BINARY or after[0].kind == "text"):
            nodes.append(replace(after[0], kind="symbol", text="&"))
        elif after and not before and len(cells) > 2 and cell is not cells[1] and _is_reason(after[0]):
            nodes += [replace(after[0], kind="symbol", text="&")] if cell is not cells[0] else []
        nodes += cell
    return nodes


def _is_reason(node: Node) -> bool:
    """Prose, or a bracket such as (Jensen), (3) or (x > 0)."""
    if not node.opens("(", "[") or not node.is_bare:
        return node.kind == "text"
    inside = node.inside
    is_word = len(inside) > 3 and all(part.kind == "letter" and part.is_bare for part in inside)
    is_mark = len(inside) == 1 and inside[0].kind in ("number", "symbol", "word")
    return (
        is_word or is_mark or has(inside, LINKS | QUANTIFIERS) or any(part.kind == "text" for part in inside)
    )


def _starts_factor(nodes: Nodes) -> bool:
    return any(
        node.sign in vocabulary.NAMED | vocabulary.BIG_OPERATORS
        or (node.kind not in ("text", "symbol") and not _is_reason(node))
        for node in nodes
    )


def _separator(node: Node, before: Nodes, rest: Nodes) -> str | None:
    """The lead of the piece that this node starts, if it starts one."""
    after_operand = bool(before) and ends_operand(before[-1])
    following = _trimmed(rest)[:1]
    if node.sign == "." and after_operand and _starts_factor(rest[:1]) and not has(before, (r"\in",)):
        return None  # a product written a.b, which must not end the formula
    if node.sign in PUNCTUATION | QUANTIFIERS | {"&"}:
        return node.text
    if node.sign in vocabulary.CONNECTIVES and has(before, LINKS) and has(rest, LINKS):
        return "and" if node.sign == r"\wedge" else None
    if node.kind == "text":
        if node.text.startswith("(") and has(following, LINKS):
            return " "
        stands_for_number = not after_operand and (bool(before) or has(following, LINKS | BINARY))
        return None if stands_for_number and not vocabulary.LINKING_WORDS.fullmatch(node.text) else node.text
    if node.sign == _GAP and after_operand and following and following[0].sign not in LINKS | BINARY - {"-"}:
        if _is_reason(following[0]) and following[0].kind != "text":
            return "&"
        is_new = has(rest, LINKS) and following[0].sign != "-" and following[0].kind != "text"
        return " " if is_new else None
    if node.opens("(", "[") and after_operand and any(part.kind == "text" for part in node.inside[:1]):
        return "(…)"
    return None
