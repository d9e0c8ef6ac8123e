"""Terms as Typst math. It respells what the LaTeX printer lays out, so the two agree on every bracket."""

from __future__ import annotations

import re
from collections.abc import Callable

from pacsym.notation.latex import to_latex
from pacsym.notation.latex_names import ACCENTS, GREEK
from pacsym.terms.term import Term

_TOKEN = re.compile(
    r"\\(?:mathit|operatorname\*?)\{[^{}]*\}|\\[a-zA-Z]+|\\.|[0-9]+(?:(?:\.|\{,\})[0-9]+)?|\S", re.DOTALL
)
_SYMBOLS = {
    **GREEK,
    **{name: name for name in ("exp", "log", "ln", "min", "max", "sinh", "cosh", "tanh", "lim", "Pr", "sum")},
    **{"le": "≤", "ge": "≥", "ne": "≠", "wedge": "∧", "vee": "∨", "neg": "¬", "implies": "⟹", "in": "∈"},
    **{"forall": "∀", "exists": "∃", "top": "⊤", "bot": "⊥", "infty": "∞", "cdot": "⋅", "dots": "…"},
    **{"to": "→", "mapsto": "↦", "mid": "∣", "prod": "product", "int": "integral", ",": "thin"},
    **{"lfloor": r"\⌊", "rfloor": r"\⌋", "lceil": r"\⌈", "rceil": r"\⌉", "{": r"\{", "}": r"\}"},
    **{"lvert": r'class("opening", \|)', "rvert": r'class("closing", \|)'},
}
# Each command's Typst function, and how many arguments it takes.
_FUNCTIONS = {
    **{accent: (accent.replace("bar", "macron"), 1) for accent in ACCENTS},
    **{"frac": ("frac", 2), "binom": ("binom", 2), "sqrt": ("sqrt", 1)},
    **{"mathbb": ("bb", 1), "mathbf": ("bold", 1), "mathrm": ("upright", 1), "mathcal": ("cal", 1)},
}
_NOTHING = '""'


def to_typst(term: Term, restyle: Callable[[str], str] = str) -> str:
    """The term, to go between dollar signs. `restyle` may first edit the LaTeX, as for a decimal comma."""
    return _Speller(_TOKEN.findall(restyle(to_latex(term)))).sequence()


def typst_string(text: str) -> str:
    """A string literal, in which nothing is markup."""
    return '"' + re.sub(r'[\\"\x00-\x1f]', lambda found: f"\\u{{{ord(found[0]):x}}}", text) + '"'


class _Speller:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]

    def _next(self) -> str:
        return self._tokens.pop() if self._tokens else ""

    def sequence(self, end: str = "") -> str:
        atoms: list[str] = []
        while (token := self._next()) not in (end, ""):
            if token not in ("^", "_", "'"):
                atoms.append(self._atom(token))
                continue
            base = atoms.pop() if atoms else _NOTHING
            atoms.append(base + token + ("" if token == "'" else f"({self._atom(self._next())})"))
        return " ".join(atoms) or _NOTHING

    def _atom(self, token: str) -> str:
        if token == "{":
            return self.sequence("}")
        if token.startswith("\\") and len(token) > 1:
            return self._command(token[1:])
        if "{,}" in token:
            return token.replace("{,}", r' class("normal", \,) ')
        if token[:1].isalnum() or token in ("+", "-", "="):
            return token
        return "\\" + token if token else _NOTHING

    def _command(self, name: str) -> str:
        if name == "left":
            opening, inside = self._fence(), self.sequence(r"\right")
            return f"lr({opening} {inside} {self._fence()})"
        if name in _FUNCTIONS:
            function, count = _FUNCTIONS[name]
            return f"{function}({', '.join([self._atom(self._next()) for _ in range(count)])})"
        if name.endswith("}") and len(name) > 1:
            command, _, word = name[:-1].partition("{")
            text = typst_string(word.replace(r"\_", "_"))
            if command == "mathit":
                return f"op(italic({text}))"
            return f"op({text}, limits: #true)" if command.endswith("*") else f"op({text})"
        return _SYMBOLS.get(name) or typst_string(name)

    def _fence(self) -> str:
        token = self._next()
        return r"\|" if token.endswith("vert") else self._atom(token)
