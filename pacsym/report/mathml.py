"""Terms and LaTeX as MathML, which browsers typeset with no script and no download."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain, pairwise

from markupsafe import Markup

from pacsym.errors import NOWHERE, InputError
from pacsym.notation.boxes import Box, row
from pacsym.notation.latex import lay_out
from pacsym.notation.latex_names import GREEK
from pacsym.notation.text import to_text
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.stream import with_environments
from pacsym.notes.sources.tokens import Source, Token, tokenize
from pacsym.notes.syntax.brackets import paired
from pacsym.notes.syntax.layout import flat_nodes, read_nodes
from pacsym.notes.syntax.nodes import Node, Nodes, ends_operand, walk
from pacsym.notes.syntax.separators import split
from pacsym.report.wording import printable
from pacsym.terms.term import Term

_SIGNS = {
    **{"-": "−", "*": "∗", r"\cdot": "⋅", r"\mid": "∣", r"\implies": "⟹", r"\iff": "⟺", r"\ne": "≠"},
    **{r"\lvert": "|", r"\rvert": "|", r"\lVert": "‖", r"\rVert": "‖", r"\|": "‖", r"\{": "{", r"\}": "}"},
    **{r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉", r"\langle": "⟨", r"\rangle": "⟩"},
    **{r"\neg": "¬", r"\top": "⊤", r"\bot": "⊥", r"\perp": "⊥", r"\setminus": "∖", r"\star": "⋆"},
}
_ACCENTS = {
    r"\hat": "^",
    r"\tilde": "~",
    r"\bar": "¯",
    r"\vec": "→",
    r"\dot": "˙",
    r"\ddot": "¨",
    r"\check": "ˇ",
}
_ALPHABETS = {
    **{r"\mathbb": "DOUBLE-STRUCK", r"\mathbf": "BOLD", r"\mathsf": "SANS-SERIF"},
    **{r"\mathcal": "SCRIPT", r"\mathscr": "SCRIPT", r"\mathfrak": "FRAKTUR"},
}
_FENCES = {
    **{"pmatrix": ("(", ")"), "bmatrix": ("[", "]"), "Bmatrix": ("{", "}")},
    **{"vmatrix": ("|", "|"), "Vmatrix": ("‖", "‖")},
}
_WORDS = vocabulary.NAMED | {r"\limsup", r"\liminf"}
_LIMITS_BELOW = vocabulary.BIG_OPERATORS | vocabulary.BIG_CONNECTIVES
_BREAKS = vocabulary.RELATIONS | vocabulary.ARROWS | vocabulary.CONNECTIVES | {"+", "-"}
_NO_TOKEN = Token("", Source("", NOWHERE), 0)
_OWN_SPACES = "spaced"  # marks a text that has its spaces, which the author's have lost
_THIN = Markup('<mspace width="0.17em"></mspace>')


def to_mathml(term: Term, among: Iterable[Term] = (), after: str = "") -> Markup:
    """`after` is the LaTeX of a relation sign to put first."""
    with suppress(RecursionError, InputError):
        return _typeset(_nodes(row(after, lay_out(term, among))), inline=False)
    return Markup("<code>{}</code>").format(f"{after} {to_text(term)}".strip())


def latex_to_mathml(latex: str, inline: bool = False) -> Markup:
    """The formula as it is written, whether or not it has a meaning. No macro is expanded."""
    latex = printable(latex)
    with suppress(RecursionError, InputError):
        return _typeset(_as_written(latex), inline)
    return Markup("<code>{}</code>").format(latex)


def _as_written(latex: str) -> list[Node]:
    tokens = with_environments(tokenize(Source(latex, NOWHERE)))
    for read in (read_nodes, flat_nodes):  # the second takes brackets that are not in pairs
        nodes = read(tokens, 1)
        if all(node.kind != "error" for node in walk(nodes)):
            return nodes
    raise InputError("this formula cannot be laid out")


def _nodes(box: Box) -> list[Node]:
    """A term is typeset as the notes are. Only the author's own LaTeX in it has to be read."""
    node = partial(Node, token=_NO_TOKEN)
    if box.kind == "matrix":
        cells: list[Node] = []
        for line in box.parts:
            for position, cell in enumerate(line.parts):
                cells += [node("symbol", "&" if position else r"\\"), *_nodes(cell)]
        return [node("environment", "pmatrix", parts=(cells[1:],))]
    parts, latex = tuple(map(_nodes, box.parts)), box.latex.strip()
    match box.kind:
        case "source":
            return _as_written(latex)
        case "text":
            return [node("text", box.text, detail=_OWN_SPACES)]
        case "row":
            nodes: list[Node] = []
            for inner in chain(*parts):
                if inner.sign == "'" and nodes:
                    nodes[-1].primes += 1
                else:
                    nodes.append(inner)
            return paired(nodes) if any(part.latex in ("(", r"\{") for part in box.parts) else nodes
        case "script":
            base, below, above = parts
            if not base or (below and base[-1].sub) or (above and base[-1].sup):
                base = [node("brace", "", parts=(base,))]
            return [*base[:-1], replace(base[-1], sub=below or base[-1].sub, sup=above or base[-1].sup)]
        case "fence":
            return [node("group", box.parts[0].latex, parts=parts[1:2], detail=box.parts[2].latex)]
        case "cases":
            then, condition, otherwise = parts
            cells = [*then, node("symbol", "&"), node("text", "if"), *condition, node("symbol", r"\\")]
            cells += [*otherwise, node("symbol", "&"), node("text", "otherwise")]
            return [node("environment", "cases", parts=(cells,))]
        case "command" if f"\\{box.text}" in vocabulary.FONTS:
            return [node("word", box.parts[0].latex, detail=f"\\{box.text}")]
        case "command":
            return [node("command", f"\\{box.text}", parts=parts)]
        case "function" if f"\\{box.text}" in _WORDS:
            return [node("symbol", f"\\{box.text}")]
        case "function" | "word":
            return [node("word", box.text, detail=r"\mathit" if box.kind == "word" else r"\mathrm")]
    is_letter = latex.isalpha() or latex[1:] in GREEK
    kind = "number" if latex[:1].isdigit() else "letter" if is_letter else "symbol"
    return [node(kind, latex)] if latex not in ("", r"\,") else []


def _typeset(nodes: Nodes, inline: bool) -> Markup:
    """One `math` element for each piece between two signs, so that a long formula can wrap."""
    starts = [i for i in range(1, len(nodes)) if nodes[i].sign in _BREAKS and ends_operand(nodes[i - 1])]
    rows = [_row(nodes[start:end], goes_on=start > 0) for start, end in pairwise([0, *starts, len(nodes)])]
    math = Markup("<math>{}</math>" if inline else '<math displaystyle="true">{}</math>')
    return Markup("<wbr>").join(map(math.format, rows))


def _tag(name: str, *children: str, attributes: str = "") -> Markup:
    return Markup(f"<{name}{attributes}>") + Markup().join(children) + Markup(f"</{name}>")


def _row(nodes: Nodes, goes_on: bool = False) -> Markup:
    parts = [_tag("mrow")] if goes_on else []
    for position, node in enumerate(nodes):
        before = nodes[position - 1] if position else None
        follows_operand = ends_operand(before) or (goes_on and not position)
        is_word = node.sign in _WORDS or (node.kind == "word" and len(node.text) > 1)
        if (is_word and follows_operand) or (before and before.sign in _WORDS and not node.opens("(", "[")):
            parts.append(_THIN)
        if node.sign in ("+", "-") and node.is_bare:
            form = ' form="infix"' if follows_operand else ' form="prefix"'
            parts.append(_tag("mo", _character(node.text), attributes=form))
        else:
            parts.append(_scripted(node))
    return _tag("mrow", *parts)


def _scripted(node: Node) -> Markup:
    base = _base(node)
    primes = _tag("mo", "′" * node.primes, attributes=' lspace="0" rspace="0"')
    if node.primes and node.sub is None and node.sup is None:
        return _tag("msup", base, primes)
    marks = [primes] * bool(node.primes)
    above = [_tag("mrow", *marks, _row(node.sup or []))] if node.primes or node.sup else []
    below = [_row(node.sub)] if node.sub else []
    if not above and not below:
        return base
    names = ("under", "over") if node.sign in _LIMITS_BELOW else ("sub", "sup")
    return _tag("m" + names[0] * len(below) + names[1] * len(above), base, *below, *above)


def _base(node: Node) -> Markup:
    match node.kind:
        case "number":
            return _tag("mn", node.text.replace("{,}", ","))
        case "letter":
            style = ' mathvariant="normal"' if node.text[1:2].isupper() else ""
            return _tag("mi", GREEK.get(node.text[1:], node.text), attributes=style)
        case "word":
            style = ' class="italic"' if node.detail == r"\mathit" else ' mathvariant="normal"'
            word = GREEK.get(node.text[1:], node.text) if node.text[0] == "\\" else node.text
            return _tag("mi", "".join(_styled(c, node.detail) for c in word), attributes=style)
        case "text":
            spaced = node.text if node.detail == _OWN_SPACES else f" {node.text} "
            return _tag("mtext", re.sub("^ | $", "\N{NO-BREAK SPACE}", spaced))
        case "group":
            is_tall = any(
                part.sign in (r"\frac", r"\binom", r"\int", *_LIMITS_BELOW) or part.kind == "environment"
                for part in walk(node.inside)
            )
            fence = f' stretchy="{str(is_tall).lower()}" lspace="0" rspace="0"'
            opening, closing = (_tag("mo", _character(c), attributes=fence) for c in (node.text, node.detail))
            return _tag("mrow", opening, _row(node.inside), closing)
        case "brace":
            return _row(node.inside)
        case "environment":
            rows = [split(row, ("&",))[0] for row in split(node.inside, (r"\\",))[0]]
            table = _tag("mtable", *[_tag("mtr", *[_tag("mtd", _row(cell)) for cell in row]) for row in rows])
            before, after = _FENCES.get(node.text.rstrip("*"), ("{" * ("cases" in node.text), ""))
            return _tag("mrow", _tag("mo", before), table, _tag("mo", after))
        case "command":
            return _command(node.text, [_row(part) for part in node.parts])
    if node.text in _WORDS:
        return _tag("mi", node.text[1:], attributes=' mathvariant="normal"')
    is_operand = node.text in (r"\infty", r"\top", r"\bot", r"\perp", r"\dots", r"\emptyset", "/")
    symbol = _tag("mi" if is_operand else "mo", _character(node.text))
    return _tag("mrow", symbol, *map(_row, node.parts)) if node.parts else symbol


def _command(name: str, parts: list[Markup]) -> Markup:
    if name == r"\frac":
        return _tag("mfrac", *parts)
    if name == r"\binom":
        stacked = _tag("mfrac", *parts, attributes=' linethickness="0"')
        return _tag("mrow", _tag("mo", "("), stacked, _tag("mo", ")"))
    if name == r"\sqrt":
        return _tag("msqrt" if len(parts) == 1 else "mroot", *parts)
    if name in _ACCENTS:
        accent = _tag("mo", _ACCENTS[name], attributes=' stretchy="false"')
        return _tag("mover", *parts, accent, attributes=' accent="true"')
    return _tag("mrow", *parts)


@cache
def _character(command: str) -> str:
    if command in _SIGNS or not command.startswith("\\"):
        return _SIGNS.get(command, command)
    from pylatexenc.latex2text import LatexNodes2Text

    return str(LatexNodes2Text().latex_to_text(command)).strip() or command


def _styled(character: str, font: str) -> str:
    """MathML Core has no fonts: a script or double-struck letter is its own character."""
    name = unicodedata.name(character, "").removeprefix("LATIN ").removeprefix("GREEK ")
    name = name.replace("LETTER ", "")
    for prefix in ("MATHEMATICAL ", "") if font in _ALPHABETS else ():
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{_ALPHABETS[font]} {name}")
    return character
