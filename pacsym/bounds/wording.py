"""Answers as lines of text and as JSON values. The keys are public: docs/constants.md lists them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pacsym.bounds.thresholds import Threshold


def threshold_json(found: Threshold) -> dict[str, Any]:
    islands = [list(island) for island in found.islands]
    fields = {
        "value": found.value,
        "verdict": found.verdict,
        "neighbour": found.neighbour,
        "islands": islands,
    }
    return fields | ({"reason": found.reason} if found.reason else {})


def threshold_lines(found: Threshold, command: str, name: str) -> list[str]:
    """`command` is least or greatest."""
    if found.value is None:
        head = (
            f"no {command} {name} was found" if found.verdict == "open" else f"there is no {command} {name}"
        )
        lines = [f"{head}  ({found.verdict})", found.reason]
    else:
        lines = [f"{name} = {found.value}  ({found.verdict})", found.reason or _proof(found, command, name)]
    if found.islands:
        spans = ", ".join(_span(name, *island) for island in found.islands)
        if command == "least":
            lines.append(f"island: it also holds {spans}, and fails again afterwards")
        else:
            lines.append(f"it does not hold at every smaller {name}: it fails {spans}")
    return [lines[0], *(f"  {line}" for line in lines[1:])]


def _proof(found: Threshold, command: str, name: str) -> str:
    if command == "greatest":
        after = "the assumptions allow no" if found.neighbour is None else "at no"
        return f"it holds at {name} = {found.value}, and {after} larger {name}"
    fault = "has no value" if found.undefined_at_neighbour else "fails"
    before = f"the assumptions allow no smaller {name}"
    if found.neighbour is not None:
        before = f"{fault} at {name} = {found.neighbour}"
    return f"it holds for every {name} >= {found.value}, and {before}"


def _span(name: str, first: int | None, last: int) -> str:
    if first is None:
        return f"up to {name} = {last}"
    return f"at {name} = {last}" if first == last else f"from {name} = {first} to {last}"
