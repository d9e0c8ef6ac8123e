"""Accounts for all that a display holds. What is in no formula, and is no comment, makes its step unread."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pacsym.notes.displays import qualifiers
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.displays.pieces import Piece, is_reason
from pacsym.notes.phrases import display_words
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.text import CITATION
from pacsym.notes.sources.vocabulary import LINKS, RELATIONS
from pacsym.notes.syntax.errors import is_unknown, unknown_command
from pacsym.notes.syntax.nodes import Node, Nodes, ends_operand, has_text, spell, walk
from pacsym.notes.syntax.separators import has, is_relation, split

_MARKS = vocabulary.END_MARKS | {r"\dots", r"\vdots"}
_NUMBERS = [rf"\mathbb{{{letter}}}" for letter in "NZQR"]
_UNDER_TEST = re.compile(r"(H|\\math[a-z]+\{H\})_\{[01aA]\}")
_COMMAND = re.compile(r"\\[A-Za-z]+")


def with_hidden_relation(chain: Chain) -> Chain | None:
    """A formula with no relation in sight is no step, unless what is not understood in it may hold one."""
    nodes = chain.first
    for at, node in enumerate(nodes):
        if why := _why_it_may_relate(node, nodes[:at], nodes[at + 1 :]):
            return Chain(nodes[:at], [Link(node, nodes[at + 1 :], unread=why)])
    return None


def _why_it_may_relate(node: Node, before: Nodes, after: Nodes) -> str:
    is_alone = (not before or has(before[-1:], (r"\neg",))) and not after
    holds_relation = any(has(part, LINKS) for part in node.parts)
    if is_unknown(node):
        is_between = bool(before and after) and ends_operand(before[-1])
        return unknown_command(node.text) if is_alone or is_between or holds_relation else ""
    if node.kind == "error":
        return node.text
    if node.kind == "environment" and holds_relation and (is_alone or not _defines_by_cases(node)):
        return f"cannot read the relations inside the environment {node.text}"
    is_around = node.kind in ("group", "command", "brace") and not node.opens(r"\{")
    is_within = is_around and (holds_relation or any(inner.kind == "environment" for inner in node.inside))
    if is_alone and is_within and any(inner.sign in LINKS for inner in walk(node.inside)):
        return f"cannot tell what '{spell([node])[:40]}' claims; take the relation out"
    return ""


def _defines_by_cases(environment: Node) -> bool:
    """Its relations are the conditions of its values, and not a system."""
    values = [split(row, ("&",))[0][0] for row in split(environment.inside, (r"\\",))[0]]
    claims = [has(value, LINKS) and not has_text(value) for value in values]
    return "cases" in environment.text and not any(claims)


def without_claim(rows: Sequence[Sequence[Piece]]) -> Chain | None:
    """A display whose relations were all taken for conditions or remarks is not passed over."""
    for piece in (piece for row in rows for piece in row):
        nodes = piece.nodes
        if at := next((at for at, node in enumerate(nodes) if node.sign in RELATIONS), None):
            why = qualifiers.why_unread(piece.words) or "cannot tell which of its relations it claims"
            return Chain(nodes[:at], [Link(nodes[at], nodes[at + 1 :], unread=why)])
    return None


def names_a_null_hypothesis(rows: Sequence[Sequence[Piece]]) -> bool:
    """As `H_0: \\theta = 0` does. It opens the display, which then claims nothing."""
    first, *others = rows[0] if rows and rows[0] else [Piece("")]
    is_named = bool(_UNDER_TEST.fullmatch(spell(first.nodes))) and bool(others) and others[0].lead[:1] == ":"
    return is_named and not any(has(piece.nodes, vocabulary.ARROWS) for row in rows for piece in row)


def account_for(rows: Sequence[Sequence[Piece]], chains: Sequence[Chain]) -> None:
    """Each piece is in a chain or a condition, or is noted as a comment, or spoils the links beside it."""
    users = _links_by_node(chains)
    conditions = [nodes for chain in chains for nodes in chain.all_conditions]
    kept = {*users, *(id(node.token) for nodes in conditions for node in nodes)}
    signs = {id(link.sign.token) for chain in chains for link in chain.links}
    ends = [[users[id(n.token)] for p in row for n in p.nodes if id(n.token) in users] for row in rows]
    for number, row in enumerate(rows):
        seen, opening, in_remark = 0, None, False
        lacks_sign = ends[number] and not any(id(n.token) in signs for piece in row for n in piece.nodes)
        for before, piece in zip([None, *row], row, strict=False):
            own = sum(id(node.token) in users for node in piece.nodes)
            if ends[number]:
                links = ends[number][max(seen - 1, 0)] + ends[number][seen if own else max(seen - 1, 0)]
            else:
                links = _around(ends, number)
            seen += own
            opening = piece if piece.words or "&" in piece.lead else None if own else opening
            loose = [node for node in piece.nodes if id(node.token) not in kept]
            loose = [node for node in loose if node.sign not in _MARKS and not (own and node.sign in LINKS)]
            is_continued = (in_remark and not own) or _ends_condition(before, piece, bool(own))
            why = "" if is_continued else _why_words(piece, bool(own), bool(ends[number]))
            why = why or _why_loose(loose, opening, piece)
            if lacks_sign and has([node for node in loose if node.kind != "text"][:1], LINKS):
                why = why or qualifiers.why_unclear(spell(loose))
            in_remark = not own and not piece.is_condition and (in_remark or _opens_remark(piece))
            comments = _comments(piece, loose)
            # As in `($x$ positive)`.
            describes_letter = bool(opening and opening.words) and [node.kind for node in loose] == ["letter"]
            for link in links:
                link.unread = link.unread or why
                link.comments += comments
                link.restricted |= describes_letter


def _ends_condition(before: Piece | None, piece: Piece, leads_to_claim: bool) -> bool:
    """In `for $x$ small`, the condition goes on in words."""
    if not (before and before.is_condition and before.nodes) or _COMMAND.search(piece.words):
        return False
    return all(n.is_name or n.sign == "," for n in before.nodes) and not (leads_to_claim and piece.leads_in)


def _links_by_node(chains: Sequence[Chain]) -> dict[int, list[Link]]:
    """A side belongs to the link before it and to the link after it."""
    users: dict[int, list[Link]] = {}
    for chain in chains:
        for at, side in enumerate(chain.sides):
            users |= {id(node.token): chain.links[max(at - 1, 0) : at + 1] for node in side}
        users |= {id(link.sign.token): [link] for link in chain.links}
    return users


def _around(ends: Sequence[Sequence[list[Link]]], number: int) -> list[Link]:
    before = next((ends[n][-1] for n in reversed(range(number)) if ends[n]), [])
    return before + next((ends[n][0] for n in range(number, len(ends)) if ends[n]), [])


def _opens_remark(piece: Piece) -> bool:
    words = piece.words
    return "&" in piece.lead or (not qualifiers.says_nothing(words) and qualifiers.opens_remark(words))


def _why_words(piece: Piece, leads_to_claim: bool, is_beside_formula: bool) -> str:
    """Words that are not understood are a comment only where they cannot be an operand or an operator."""
    words = piece.words
    if qualifiers.says_nothing(words) or qualifiers.opens_remark(words) or words in vocabulary.QUANTIFIERS:
        return ""
    if command := _COMMAND.search(words):
        return unknown_command(command[0])
    is_label = piece.lead.rstrip().endswith(":")
    touches = piece.attached or (piece.leads_in and leads_to_claim and not is_label)
    is_apart = "&" in piece.lead or is_label or not is_beside_formula
    is_phrase = " " in words or (not words.isupper() and (words[0].isupper() or not piece.nodes))
    return "" if not touches and (is_apart or is_phrase) else qualifiers.why_unclear(words)


def _why_loose(loose: Nodes, opening: Piece | None, piece: Piece) -> str:
    """`opening` is the piece whose words or column the nodes come under."""
    words = opening.words if opening else ""
    is_in_remark = bool(words) and not (opening and opening.is_condition)
    for node in () if is_in_remark or has_text(walk(loose[:1])) else walk(loose):
        if is_unknown(node) or node.kind == "error":
            return node.text if node.kind == "error" else unknown_command(node.text)
    is_in_set = piece.words.lower() in display_words.listed("in") and any(node.is_name for node in loose[:1])
    if is_in_set and spell(loose) not in _NUMBERS:
        return f"it is claimed in {spell(loose)}, and not among the real numbers"
    is_bound = opening is piece or all(node.kind in ("letter", "symbol", "number", "group") for node in loose)
    if is_in_remark or (words and is_bound) or is_relation(loose) or all(map(is_reason, loose)):
        return ""
    return qualifiers.why_unclear(spell(loose))


def _comments(piece: Piece, loose: Nodes) -> list[str]:
    words = piece.words.replace(CITATION, "").strip(" ()[].,;")
    is_silent = not words or piece.is_condition or qualifiers.says_nothing(words)
    comments = [] if is_silent or display_words.is_one("so", words) else [words]
    return comments + [spell(loose)] * (bool(loose) and not is_relation(loose))


def attach_comments(nodes: Nodes, chains: Sequence[Chain]) -> None:
    """A tag or a footnote goes with the links of its row, and text between rows with all that follow."""
    by_sign = {id(link.sign.token): link for chain in chains for link in chain.links}
    rows: list[tuple[list[Link], list[Node]]] = [([], [])]
    for node in nodes:
        rows += [([], [])] * (node.sign == r"\\")
        rows[-1][0].extend(filter(None, [by_sign.get(id(node.token))]))
        rows[-1][1].extend(node.comments)
    last: list[Link] = []
    between: list[Node] = []
    for links, comments in rows:
        between += [comment for comment in comments if comment.text == vocabulary.INTERTEXT]
        last = links or last[-1:]
        for comment in between[-3:]:
            _interpose(comment, links)
        for comment in (comment for comment in comments if comment.text != vocabulary.INTERTEXT):
            _remark(comment, last)
            if last and display_words.occurs("universal", _words(comment)):
                chains[0].ranges += [[node] for node in comment.inside if node.is_name]


def _words(comment: Node) -> str:
    return " ".join(node.text for node in walk(comment.inside) if node.kind in ("text", "word"))


def _remark(comment: Node, links: Sequence[Link]) -> None:
    words = _words(comment).strip("( ")
    if comment.text in vocabulary.BRACES:  # it is about a part of the formula
        for link in links:
            link.comments.append(words or spell(comment.inside))
        return
    for link in links:
        link.cite(words, [label for node in walk(comment.inside) for label in node.references])
        link.unread = link.unread or qualifiers.why_unread(words)
        link.restricted |= qualifiers.restricts(words) or is_relation(comment.inside)
        link.comments += [words] * bool(words)


def _interpose(comment: Node, links: Sequence[Link]) -> None:
    words = _words(comment)
    why = qualifiers.why_unread(words) if display_words.occurs("negation", words) else ""
    supposes = any(node.is_name for node in comment.inside) and display_words.occurs("supposing", words)
    if not why and (supposes or display_words.occurs("other_case", words)):
        why = "cannot tell what the text between its rows supposes; end the display"
    restricts = is_relation(comment.inside) or qualifiers.restricts(words)
    for link in links:
        link.unread = link.unread or why
        link.restricted |= restricts
