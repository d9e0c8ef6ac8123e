"""Pairs the brackets and bars of a formula."""

from __future__ import annotations

from dataclasses import replace

from pacsym.notes.sources.vocabulary import ARROWS, BARS, BINARY, BRACKETS, PUNCTUATION, RELATIONS
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import Node, Nodes, ends_operand
from pacsym.notes.syntax.separators import has, split

MAX_NESTING = 40
_MAX_BAR_TRIALS = 2_000
_CLOSING = frozenset(BRACKETS.values())
_BRACKETS_AND_BARS = _CLOSING.union(BRACKETS, BARS)
_LAYOUT = frozenset({"&", r"\\", r"\quad"})
_BETWEEN_FORMULAS = RELATIONS | ARROWS | _LAYOUT - {"&", r"\\"} | {r"\mid"}
_NO_OPERAND = RELATIONS | (BINARY - {"-"}) | PUNCTUATION | _CLOSING | _LAYOUT | {"!"}


def paired(nodes: Nodes) -> list[Node]:
    """The nodes, with each pair of brackets made a group."""
    if not has(nodes, _BRACKETS_AND_BARS):
        return list(nodes)
    openings: list[Node] = []
    levels: list[list[Node]] = [[]]
    for position, node in enumerate(nodes):
        level, sign = levels[-1], node.sign
        if sign == "[" and openings and _closes_french_interval(openings[-1], level, nodes[position + 1 :]):
            sign = "]"
        elif sign == "]" and not ends_operand(level[-1] if level else None):
            sign = "["  # as in ]0, 1]
        if sign in BRACKETS:
            if len(openings) == MAX_NESTING:
                raise Unreadable(f"brackets are nested more than {MAX_NESTING} deep", node)
            openings.append(node)
            levels.append([])
        elif sign in _CLOSING:
            if not openings:
                raise Unreadable(f"this '{node.text}' closes nothing", node)
            opening, inside = openings.pop(), levels.pop()
            is_interval = opening.text in "([]" and node.text in ")][" and has(inside, (",", ";"))
            if BRACKETS.get(opening.text) != node.text and not is_interval:
                raise Unreadable(f"'{opening.text}' is closed by '{node.text}'", node)
            if not opening.is_bare:
                raise Unreadable(f"a script follows '{opening.text}'", opening)
            levels[-1].append(_group(opening, _with_bars([n for n in inside if n.sign not in _LAYOUT]), node))
        else:
            level.append(node)
    if openings:
        raise Unreadable(f"this '{openings[-1].text}' is never closed", openings[-1])
    return _with_bars(levels[0])


def _closes_french_interval(opening: Node, inside: Nodes, rest: Nodes) -> bool:
    if opening.text not in "[]" or not inside or not ends_operand(inside[-1]) or not has(inside, (",", ";")):
        return False
    return not rest or rest[0].sign in _NO_OPERAND or rest[0].kind == "text"


def _group(opening: Node, inside: list[Node], closing: Node) -> Node:
    text, detail = opening.text, closing.text
    if text in BARS:
        text, detail = BARS[text], BRACKETS[BARS[text]]
    if text == r"\lvert" and len(inside) == 1 and inside[0].opens(text) and inside[0].is_bare:
        text, detail, inside = r"\lVert", r"\rVert", inside[0].inside  # ||x|| is a norm
    return replace(
        closing, kind="group", text=text, detail=detail, parts=(inside,), token=opening.token, tight=False
    )


def _with_bars(nodes: list[Node]) -> list[Node]:
    if not has(nodes, BARS):
        return nodes
    pieces, signs = split(nodes, _BETWEEN_FORMULAS)
    return [node for at, piece in enumerate(pieces) for node in (*_pair_bars(piece), *signs[at : at + 1])]


def _pair_bars(nodes: list[Node]) -> list[Node]:
    """A bar closes where it can. One that has no partner is the bar of `given` or `such that`."""
    bars = [position for position, node in enumerate(nodes) if node.sign in BARS]
    roles = _roles(nodes, bars) or ["mid"] * len(bars)
    role_at = dict(zip(bars, roles, strict=True))
    openings: list[Node] = []
    levels: list[list[Node]] = [[]]
    for position, node in enumerate(nodes):
        role = role_at.get(position)
        if role == "open":
            openings.append(node)
            levels.append([])
        elif role == "close":
            inside = [part for part in levels.pop() if part.sign not in _LAYOUT]
            levels[-1].append(_group(openings.pop(), inside, node))
        else:
            levels[-1].append(replace(node, text=r"\mid") if role and node.text == "|" else node)
    return levels[0]


def _roles(nodes: Nodes, bars: list[int]) -> list[str] | None:
    # A depth-first search. A state is the roles so far, and the bars that are open.
    states: list[tuple[list[str], list[str]]] = [([], [])]
    for _ in range(_MAX_BAR_TRIALS):
        if not states:
            break
        roles, opened = states.pop()
        if len(roles) == len(bars):
            if not opened:
                return roles
            continue
        position = bars[len(roles)]
        bar, before = nodes[position], nodes[position - 1] if position else None
        after_operand = roles[-1] == "close" if before and before.sign in BARS else ends_operand(before)
        after_operand |= bool(before and before.sign == r"\cdot" and position - 2 in bars)  # as in |·|
        following = nodes[position + 1] if position + 1 < len(nodes) else None
        if bar.is_bare and following and (following.sign not in _NO_OPERAND or following.sign == r"\cdot"):
            if after_operand and not opened and len(bars) % 2 and "mid" not in roles:
                states.append(([*roles, "mid"], opened))
            if len(opened) < MAX_NESTING:
                states.append(([*roles, "open"], [*opened, bar.text]))
        if after_operand and opened and opened[-1] == bar.text:
            states.append(([*roles, "close"], opened[:-1]))
    return None
