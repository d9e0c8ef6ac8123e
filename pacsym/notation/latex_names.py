"""How the name of a variable, or a few words, are spelt in LaTeX."""

from __future__ import annotations

import re
from functools import lru_cache

from pacsym.notation.boxes import EMPTY, Box, command, row, script

_LETTERS = """
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ
    lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ varphi φ
    chi χ psi ψ omega ω ell ℓ Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω
"""
GREEK: dict[str, str] = dict(re.findall(r"(\w+) (\w)\b", _LETTERS))
ACCENTS = ("hat", "bar", "tilde")

_COMMANDS = {"eps": "varepsilon", **{name: name for name in GREEK}, **{c: name for name, c in GREEK.items()}}
_ESCAPE = re.compile(r"\\textit\{(\w)\}|\{\\(\w+)\}")
_NAME = re.compile(rf"([^\W_]+?)(?:_({'|'.join(ACCENTS)}))?(?:_(?!star)([^\W_]+))?(_star)?('*)")


def quantity_name(source: str) -> str:
    """The name of a variable that stands for some LaTeX. `#1`, `#2`... in it mark its arguments."""
    return f"⟦{source}⟧"


def quantity_source(name: str) -> str | None:
    return name[1:-1] if name.startswith("⟦") and name.endswith("⟧") else None


def verbatim_name(name: str) -> str:
    return verbatim_box(name).latex


def verbatim_box(name: str) -> Box:
    """A spelling that no other name shares."""
    stem = re.sub(r"\W", "?", name.rstrip("'"))
    return row(Box("word", r"\mathit{" + "".join(map(_escaped, stem)) + "}", stem), *name[len(stem) :])


def _escaped(character: str) -> str:
    """pdflatex takes an accented letter only in text, and a Greek one only as a command."""
    if character.isascii():
        return character.replace("_", r"\_")
    return rf"{{\{_COMMANDS[character]}}}" if character in _COMMANDS else rf"\textit{{{character}}}"


def unescaped_name(written: str) -> str:
    """What `verbatim_name` put in italics, with its accented and Greek letters as they were."""
    return _ESCAPE.sub(lambda match: match[1] or GREEK.get(match[2], match[0]), written)


def name_to_latex(name: str) -> str:
    return name_box(name).latex


@lru_cache(maxsize=10_000)
def name_box(name: str) -> Box:
    """`beta_1` is β₁, `R_hat_n` has a hat, `h_star` a star, and `eps` is ε. Other words are in italics."""
    if (source := quantity_source(name)) is not None:
        return Box("source", source)
    stem, bare = name, name.rstrip("'")
    if numbered := re.fullmatch(r"([^\W\d_]+)([0-9]+)", bare):
        stem = f"{numbered[1]}_{numbered[2]}{name[len(bare) :]}" if _letter(numbered[1]) else name
    if not (parts := _NAME.fullmatch(stem)):
        return verbatim_box(name)
    base, accent, subscript, star, primes = parts.groups("")
    if not (letter := _letter(base)) or not (subscript.isascii() or _letter(subscript)):
        return verbatim_box(name)
    marked = row(command(accent, letter) if accent else letter, *primes)
    below = row(_letter(subscript)) if _letter(subscript) else row(*re.findall("[0-9]+|.", subscript))
    return script(marked, below, row("*") if star else EMPTY)


def _letter(word: str) -> str:
    if word in _COMMANDS:
        return "\\" + _COMMANDS[word]
    return word if len(word) == 1 and word.isascii() and word.isalpha() else ""


def text_to_latex(text: str) -> str:
    """On one line, with nothing in it that LaTeX would run."""
    from pylatexenc.latexencode import unicode_to_latex

    text = " ".join(text.split())
    return str(unicode_to_latex(text, unknown_char_policy="unihex", unknown_char_warning=False))
