"""Cuts a display into rows and columns, and each row into pieces at its words, punctuation and gaps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pacsym.notes.displays import qualifiers
from pacsym.notes.phrases import display_words
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.spacing import NARROW
from pacsym.notes.sources.vocabulary import BINARY, GAP, LINKS, PUNCTUATION, QUANTIFIERS, RELATIONS
from pacsym.notes.syntax.brackets import paired
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.layout import error_node
from pacsym.notes.syntax.nodes import Node, Nodes, ends_operand, has_text
from pacsym.notes.syntax.separators import has, is_decimal_comma, is_relation, sides_of, split

LOOK_AHEAD = 200
_MAX_ROWS_IN_A_BRACKET = 12
_MAY_SEPARATE = PUNCTUATION | QUANTIFIERS | vocabulary.CONNECTIVES | {"&", GAP}


@dataclass(eq=False)
class Piece:
    """A stretch of a row with no prose or punctuation in it."""

    lead: str  # the words, punctuation or quantifier before it; `&` starts a side column
    nodes: list[Node] = field(default_factory=list)
    prose: list[Node] = field(default_factory=list)  # the nodes that the lead was made of
    attached: bool = False  # no gap or punctuation sets its words apart from the formula before
    leads_in: bool = False  # nor from its own nodes

    @property
    def words(self) -> str:
        return self.lead.strip(" ,;:.&")

    @property
    def is_condition(self) -> bool:
        return self.words in QUANTIFIERS or display_words.is_one("condition", self.words)


def _paired_rows(nodes: Nodes) -> Iterator[list[Node]]:
    """A bracket may stay open over several rows. A fault in one row does not spoil the others."""
    rows = split(nodes, (r"\\",))[0]
    start = 0
    while start < len(rows):
        gathered: list[Node] = []
        failure = None
        for end in range(start, min(start + _MAX_ROWS_IN_A_BRACKET, len(rows))):
            if failure and has([node for node in rows[end] if node.sign not in ("&", GAP)][:1], LINKS):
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
        if node.sign in ("&", GAP) or (node.sign in LINKS and depth <= 0):
            result.append(node)
        elif not result or result[-1] is not error:
            result.append(error)
    hidden = [node for node in row if node.sign in LINKS] if depth > 0 and not has(result, LINKS) else []
    return [*result, hidden[-1], error] if hidden else result


def trimmed(nodes: Nodes) -> list[Node]:
    return [node for node in nodes if node.sign != GAP]


def columns(nodes: Nodes) -> Iterator[list[list[list[Node]]]]:
    """The rows of each, as cells. In `a &= b & c &= d`, a second chain stands beside the first."""
    rows = [split(row, ("&",))[0] for row in _paired_rows(nodes)]

    def starts_chain(cells: list[list[Node]], at: int) -> bool:
        before, left, right = (trimmed(cell) for cell in [*cells[at - 1 : at + 2], [], [], []][:3])
        if not (before and left and right and ends_operand(before[-1])) or left[0].sign in BINARY - {"-"}:
            return False
        return right[0].sign in RELATIONS and not has(left, LINKS) and not has_text(left)

    starts = sorted({at for cells in rows for at in range(2, len(cells), 2) if starts_chain(cells, at)})
    for start, end in zip([0, *starts], [*starts, None], strict=True):
        yield [cells[start:end] for cells in rows if any(map(trimmed, cells[start:end]))]


def cut_row(cells: list[list[Node]]) -> list[Piece]:
    nodes = _joined_cells(cells)
    pieces = [Piece("")]
    for position, node in enumerate(nodes):
        piece = pieces[-1]
        if not piece.nodes:
            piece.leads_in = bool(position) and nodes[position - 1].kind == "text"
        if node.kind not in ("text", "group") and node.sign not in _MAY_SEPARATE:
            piece.nodes.append(node)
            continue
        rest = nodes[position + 1 : position + LOOK_AHEAD]
        attached = bool(piece.nodes) and nodes[position - 1].sign != GAP
        is_inside = _joins_statements(node, piece, rest) or (attached and _is_argument(node))
        lead = None if is_inside else _separator(node, piece.nodes, rest)
        if lead is None or is_decimal_comma(nodes, position) or _goes_on_listing(pieces, node, rest):
            piece.nodes += [] if node.sign == GAP else [node]
        elif lead == " " and node.detail == NARROW and not piece.is_condition:
            why = r"cannot tell whether this space parts two formulas; write \quad or \,"
            piece.nodes.append(Node("error", why, node.token))
        elif piece.nodes or (piece.is_condition and lead.strip()):
            pieces.append(Piece(lead, prose=[node], attached=attached and node.kind == "text"))
        else:
            adds_quantifier = lead in QUANTIFIERS and piece.words in display_words.listed("and")
            piece.lead = ("," if adds_quantifier else piece.lead) + lead
            piece.prose.append(node)
    return pieces


def is_side_condition(nodes: Nodes) -> bool:
    """Whether it reads like `x > 0` or `i = 1`, which say where a formula holds."""
    sides, signs = sides_of(nodes)
    if lists_values(nodes):
        return True
    has_letter = any(len(side) == 1 and side[0].is_name for side in sides)
    if not signs or not has_letter or any(len(side) > 2 for side in sides):
        return False
    return signs[0].text == r"\in" or not any(node.opens("(", "[") for side in sides for node in side)


def lists_values(nodes: Nodes) -> bool:
    """As `i = 1, 2` does."""
    sides, signs = sides_of(nodes)
    return len(signs) == 1 and len(sides[0]) == 1 and has(sides[1], (",",))


def _is_argument(node: Node) -> bool:
    """The bracket of `P(\\text{no rain})` is part of the formula, and `(\\text{by Jensen})` is not."""
    words = node.inside[0].text if node.kind == "group" and node.inside else None
    return words is not None and not qualifiers.opens_remark(words) and not qualifiers.why_unread(words)


def _joins_statements(node: Node, piece: Piece, rest: Nodes) -> bool:
    """In `a > 0 and b > 0 \\implies ...`, the `and` is inside one formula and does not start another."""
    words = display_words.listed("and", "or")
    joins = node.sign == r"\wedge" or (node.kind == "text" and node.text in words)
    if piece.is_condition or not has(piece.nodes, LINKS):
        return False
    if has(piece.nodes, vocabulary.ARROWS):
        return joins
    return has(rest, vocabulary.ARROWS) and (joins or node.sign == ",")


def _goes_on_listing(pieces: Sequence[Piece], node: Node, rest: Nodes) -> bool:
    """The commas of `i = 1, \\dots, n` and of `\\forall x, y > 0` do not end them."""
    if node.sign != ",":
        return False
    piece, item = pieces[-1], split(rest, PUNCTUATION | {GAP, "&"})[0][0]
    if piece.is_condition and piece.nodes and all(part.is_name or part.sign == "," for part in piece.nodes):
        has_formula = has(rest[len(item) :], LINKS) or has(pieces[0].nodes, LINKS)
        is_new = bool(item) and item[0].is_name and item[0].text not in [part.text for part in piece.nodes]
        is_item = len(item) == 1 or (is_relation(item[1:2]) and is_side_condition(item))
        return has_formula and is_new and is_item
    if (
        not piece.is_condition
        and not has(piece.nodes, LINKS)
        and _lists_subjects([*piece.nodes, node, *rest])
    ):
        return True
    if not has(piece.nodes, ("=",)):
        return False
    return bool(item) and not has(item, LINKS | QUANTIFIERS) and not has_text(item)


def _lists_subjects(nodes: Nodes) -> bool:
    """As before the sign of `X, Y \\sim P` and of `\\theta \\mid X, y \\sim P`."""
    sides, signs = split(nodes, LINKS)
    items = split(sides[0], (",", r"\mid"))[0]
    return has(signs[:1], (r"\sim",)) and all(len(item) == 1 and item[0].is_name for item in items)


def _joined_cells(cells: list[list[Node]]) -> list[Node]:
    """An `&` is kept only where it starts a side column."""
    nodes: list[Node] = []
    for cell in cells:
        before, after = trimmed(nodes), trimmed(cell)
        ended = before and after and ends_operand(before[-1]) and after[0].sign not in LINKS | BINARY
        if ended and (has(before, LINKS) or before[0].sign in BINARY or after[0].kind == "text"):
            nodes.append(replace(after[0], kind="symbol", text="&"))
        elif after and not before and len(cells) > 2 and cell is not cells[1] and is_reason(after[0]):
            nodes += [replace(after[0], kind="symbol", text="&")] if cell is not cells[0] else []
        nodes += cell
        if cell and cell[-1].kind == "text":
            nodes.append(Node("symbol", GAP, cell[-1].token))
    return nodes


def is_reason(node: Node) -> bool:
    """Prose, or a bracket such as (Jensen), (3) or (x > 0)."""
    if not node.opens("(", "[") or not node.is_bare:
        return node.kind == "text"
    inside = node.inside
    is_word = len(inside) > 3 and all(part.kind == "letter" and part.is_bare for part in inside)
    is_mark = len(inside) == 1 and inside[0].kind in ("number", "symbol", "word")
    return is_word or is_mark or has(inside, LINKS | QUANTIFIERS) or has_text(inside)


def _starts_factor(node: Node) -> bool:
    is_prefix = node.sign in vocabulary.NAMED | vocabulary.BIG_OPERATORS
    return is_prefix or (node.kind not in ("text", "symbol") and not is_reason(node))


def _separator(node: Node, before: Nodes, rest: Nodes) -> str | None:
    """The lead of the piece that this node starts, if it starts one."""
    after_operand = bool(before) and ends_operand(before[-1])
    following = trimmed(rest)[:1]
    if node.sign == "." and after_operand and rest and _starts_factor(rest[0]) and not has(before, (r"\in",)):
        return None  # a product written a.b, which must not end the formula
    if node.sign in PUNCTUATION | QUANTIFIERS | {"&"}:
        return node.text
    if node.sign in vocabulary.CONNECTIVES and has(before, LINKS) and has(rest, LINKS):
        return "and" if node.sign == r"\wedge" else None
    if node.kind == "text":
        if node.text.startswith("(") and has(following, LINKS):
            return " "
        stands_for_number = not after_operand and (bool(before) or has(following, LINKS | BINARY))
        return None if stands_for_number and not display_words.is_one("linking", node.text) else node.text
    if node.sign == GAP and after_operand and following and following[0].sign not in LINKS | BINARY - {"-"}:
        if is_reason(following[0]) and following[0].kind != "text":
            return "&"
        is_new = has(rest, LINKS) and following[0].sign != "-" and following[0].kind != "text"
        return " " if is_new else None
    if node.opens("(", "[") and after_operand and has_text(node.inside[:1]):
        return "(…)"
    return None
