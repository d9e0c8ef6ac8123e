"""What Moodle and Canvas share: HTML with MathJax's delimiters, inside XML."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pacsym.exams.formats.markup import Markup, laid_out
from pacsym.notation.latex import RELATION_SIGNS
from pacsym.terms.term import Term


class Html(Markup):
    paragraph_break = "\n"

    def words(self, text: str) -> str:
        # In an element of its own, neither sign can open a formula.
        return re.sub(r"[\\$]", r"<span>\g<0></span>", html.escape(text, quote=False))

    def _latex(self, term: Term) -> str:
        return html.escape(laid_out(term, self.language).latex, quote=False)

    def math(self, term: Term, large: bool = False) -> str:
        return rf"\(\displaystyle {self._latex(term)}\)" if large else rf"\({self._latex(term)}\)"

    def display(self, term: Term) -> str:
        return rf"<p>\[{self._latex(term)}\]</p>"

    def chain(self, first: Term, links: Sequence[tuple[str, Term]]) -> str:
        rows = [["", "", self.math(first, True)]]
        rows += [
            [f"({number})", rf"\({html.escape(RELATION_SIGNS[sign])}\)", self.math(term, True)]
            for number, (sign, term) in enumerate(links, 1)
        ]
        return _table(rows, "")

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        return _table(rows, "; border: 1px solid gray; text-align: center")

    def paragraph(self, content: str) -> str:
        return f"<p>{content}</p>"


def _table(rows: Sequence[Sequence[str]], style: str) -> str:
    cells = ["".join(f'<td style="padding: 4px 8px{style}">{cell}</td>' for cell in row) for row in rows]
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f'<table style="border-collapse: collapse">{body}</table>'


def node(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    """An element with text or with children."""
    element = Element(tag, attributes)
    element.text = "".join(item for item in content if isinstance(item, str)) or None
    element.extend(item for item in content if isinstance(item, Element))
    return element


def xml_bytes(root: Element) -> bytes:
    ElementTree.indent(root)
    return (
        b'<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode").encode() + b"\n"
    )
