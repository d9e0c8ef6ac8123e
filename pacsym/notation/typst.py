"""Boxes as Typst math, to go between dollar signs."""

from __future__ import annotations

import re

from pacsym.notation.boxes import Box
from pacsym.notation.latex_names import GREEK

_SYMBOLS = {
    **GREEK,
    **{"le": "≤", "ge": "≥", "ne": "≠", "wedge": "∧", "vee": "∨", "neg": "¬", "implies": "⟹", "in": "∈"},
    **{"forall": "∀", "exists": "∃", "top": "⊤", "bot": "⊥", "infty": "∞", "cdot": "⋅", "dots": "…"},
    **{"to": "→", "mapsto": "↦", "mid": "∣", "sum": "sum", "prod": "product", "int": "integral", ",": "thin"},
    **{"lfloor": r"\⌊", "rfloor": r"\⌋", "lceil": r"\⌈", "rceil": r"\⌉", "{": r"\{", "}": r"\}"},
    **{"iff": "⟺", "notin": "∉", "subseteq": "⊆", "cup": "∪", "cap": "∩", "setminus": "∖", "emptyset": "∅"},
    **{"bigcup": "⋃", "bigcap": "⋂", "sim": "∼", "perp": "⟂", "parallel": "∥"},
    **{"lvert": r'class("opening", \|)', "rvert": r'class("closing", \|)'},
    **{"lVert": 'class("opening", ‖)', "rVert": 'class("closing", ‖)', "langle": r"\⟨", "rangle": r"\⟩"},
    **{"nabla": "∇", "partial": "∂", "succeq": "⪰", "succ": "≻", "times": "×"},
}
# The commands that Typst names otherwise.
_COMMANDS = {"bar": "macron", "mathbb": "bb", "mathbf": "bold", "mathcal": "cal", "mathrm": "upright"}
_BARS = {r"\lvert": r"\|", r"\lVert": "‖"}
_LIMITS_BELOW = ("min", "max", "argmin", "lim", "sup", "inf")


def to_typst(box: Box) -> str:
    if box.kind == "matrix":
        return f"mat({'; '.join(', '.join(map(to_typst, line.parts)) for line in box.parts)})"
    parts, latex = list(map(to_typst, box.parts)), box.latex.strip()
    match box.kind:
        case "symbol" if latex.startswith("\\"):
            return _SYMBOLS[latex[1:]]
        case "symbol":
            return latex if latex.isalnum() or latex in ("", "+", "-", "=", "'") else "\\" + latex
        case "number":
            return latex.replace("{,}", r' class("normal", \,) ')
        case "function":
            return f"op({typst_string(box.text)}{', limits: #true' * (box.text in _LIMITS_BELOW)})"
        case "word" | "source":
            return f"op(italic({typst_string(box.text or latex)}))"
        case "script":
            return parts[0] + "".join(f"{sign}({x})" for sign, x in zip("_^", parts[1:], strict=True) if x)
        case "command":
            return f"{_COMMANDS.get(box.text, box.text)}({', '.join(parts)})"
        case "text":
            return typst_string(box.text)
        case "cases":
            return 'cases({} & quad "if" {}, {} & quad "otherwise")'.format(*parts)
        case "fence" if box.text == "tall":
            bar = _BARS.get(box.parts[0].latex)
            return f"lr({' '.join((bar, parts[1], bar) if bar else parts)})"
    # Typst would print a space that stands beside a text.
    spaced = "".join(part if part == "'" else f" {part}" for part in parts if part)
    return ("".join(parts) if any(part.kind == "text" for part in box.parts) else spaced).lstrip()


def typst_string(text: str) -> str:
    """A string literal, in which nothing is markup."""
    return '"' + re.sub(r'[\\"\x00-\x1f]', lambda found: f"\\u{{{ord(found[0]):x}}}", text) + '"'
