"""Reads LaTeX and Markdown notes: a theorem for each display, and a step for each relation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from pacsym.errors import InputError, Place
from pacsym.language.document import Document
from pacsym.language.formulas import parse_formula, parse_let
from pacsym.latex.displays import Directive, Display, expand_formula, find_displays
from pacsym.latex.expansion import Expander, read_source
from pacsym.latex.markdown import markdown_tokens
from pacsym.latex.steps import read_display
from pacsym.latex.tokens import Source, Token, tokenize
from pacsym.terms.claim import Claim
from pacsym.terms.latex_printer import to_latex
from pacsym.terms.logic import all_of
from pacsym.terms.term import Term

_MAIN_FILE = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)
_NO_SORTS: Mapping[str, str] = MappingProxyType({})


def read_latex(path: Path, encoding: str = "utf-8-sig") -> Document:
    """Read a .tex or .md file, and the files that it includes."""
    return _read(path, read_source(path, encoding), Expander(path, encoding))


def read_latex_files(paths: Sequence[Path], encoding: str = "utf-8-sig") -> dict[Path, Document]:
    """A file that a main file includes is read only there, where its macros are known."""
    sources = {path: read_source(path, encoding) for path in paths}
    documents: dict[Path, Document] = {}
    included: set[Path] = set()
    for path in sorted(paths, key=lambda path: not _MAIN_FILE.search(sources[path].text)):
        if path.resolve() not in included:
            expander = Expander(path, encoding)
            documents[path] = _read(path, sources[path], expander)
            included |= {file.resolve() for file in expander.files_read}
    return {path: document for path, document in documents.items() if path.resolve() not in included}


def _read(path: Path, source: Source, expander: Expander) -> Document:
    tokens = markdown_tokens(source) if path.suffix.lower() == ".md" else tokenize(source)
    blocks = []
    uses: Counter[str] = Counter()
    for display in find_displays(expander, tokens):
        name = re.sub(r"\W+", "_", display.label).strip("_")
        if not name.isidentifier():
            name = f"display_{name or display.start.place.line}"
        block = read_display(display, f"{name}_{uses[name] + 1}" if uses[name] else name, expander.french)
        if block.steps:
            uses[name] += 1
            blocks.append(block)
    return Document(path, tuple(blocks))


def looks_like_latex(text: str) -> bool:
    """No formula of the `.deriv` language holds a backslash, a brace or a dollar."""
    return bool(re.search(r"[\\{$]", text))


@dataclass(frozen=True)
class Reading:
    """A claim given in LaTeX, with what its author should know of how it was read."""

    claim: Claim
    notes: tuple[str, ...]
    quantities: tuple[Term, ...]


def parse_latex_claim(
    claim: str, assume: Sequence[str] = (), sorts: Mapping[str, str] = _NO_SORTS
) -> Reading:
    """A relation or a chain. The claim and each assumption are LaTeX or `.deriv` text."""
    directives = [Directive("let", Source(f"{name} : {sort}", Place()), ()) for name, sort in sorts.items()]
    for text in assume:
        is_latex = looks_like_latex(text)
        formulas = (_formula_tokens(text),) if is_latex else ()
        directives.append(Directive("assume", Source("$ $" if is_latex else text, Place()), formulas))
    if not looks_like_latex(claim):
        declared = {v.name: v for name, sort in sorts.items() for v in parse_let(f"{name} : {sort}")}
        claim = to_latex(parse_formula(claim, declared, undeclared_are_real=True))
    start = Token("$", Source(claim, Place()), 0)
    block = read_display(Display("$", start, _formula_tokens(claim), tuple(directives)), "claim")
    if not block.steps:
        raise InputError(f"{claim!r} holds no relation", hint=r"write something like 0 \le x^2")
    for step in block.steps:
        if step.formula is None:
            raise InputError(f"cannot read the claim: {step.unread}")
    return Reading(
        Claim(
            tuple(a.formula for a in block.assumptions), all_of(s.formula for s in block.steps if s.formula)
        ),
        tuple(dict.fromkeys(note for step in block.steps for note in step.notes)),
        tuple(dict.fromkeys(quantity for step in block.steps for quantity in step.quantities)),
    )


def parse_latex_formula(text: str, sorts: Mapping[str, str] = _NO_SORTS) -> Term:
    """A relation or a chain. `sorts` maps a name to what follows the colon of its `let`."""
    return parse_latex_claim(text if looks_like_latex(text) else f"${text}$", sorts=sorts).claim.goal


def _formula_tokens(text: str) -> tuple[Token, ...]:
    source = Source(text, Place())
    if comment := re.search(r"(?<!\\)%", text):
        raise InputError(
            "a '%' would hide the rest of the formula", source.place(comment.start()), r"write \%"
        )
    tokens = tokenize(source)
    return expand_formula([token for token in tokens if token.text not in (r"\[", r"\]")])
