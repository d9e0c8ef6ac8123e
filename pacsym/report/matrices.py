"""Typesets the vectors and matrices that the text of a witness lists, such as [1, 0] and [[1, 0], [0, 1]]."""

from __future__ import annotations

from collections.abc import Callable

from markupsafe import Markup

from pacsym.report.wording import LISTED_MATRIX

_TABLE = Markup('<math class="matrix"><mrow><mo>(</mo><mtable>{}</mtable><mo>)</mo></mrow></math>')


def with_matrices(text: str, words: Callable[[str], str] = str) -> Markup:
    """`words` writes what stands between them."""
    pieces = LISTED_MATRIX.split(text)
    return Markup().join(_table(piece) if n % 2 else words(piece) for n, piece in enumerate(pieces))


def _table(listed: str) -> Markup:
    """A vector stands upright."""
    rows = listed[2:-2].split("], [") if listed.startswith("[[") else listed[1:-1].split(", ")
    cells = (
        Markup().join(Markup("<mtd><mn>{}</mn></mtd>").format(x.replace("-", "−")) for x in row.split(", "))
        for row in rows
    )
    return _TABLE.format(Markup().join(map(Markup("<mtr>{}</mtr>").format, cells)))
