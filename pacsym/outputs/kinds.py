"""The kinds of file that pacsym writes, and how it knows one of its own again."""

from __future__ import annotations

import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pacsym.errors import InputError, Place
from pacsym.outputs import seals

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Kind:
    name: str
    sealing: seals.Sealing | None = None
    unsealed: bytes = b""  # a pattern for the whole of one that has no seal, as earlier versions wrote them
    is_renewed: bool = True  # the next run replaces it unasked

    def sealed(self, content: bytes) -> bytes:
        return self.sealing.sealed(content) if self.sealing else content

    def is_as_written(self, content: bytes) -> bool:
        if self.sealing and seals.has_seal(content):
            return self.sealing.is_intact(content)
        return bool(self.unsealed and re.fullmatch(self.unsealed, content.replace(b"\r\n", b"\n"), re.DOTALL))

    def was_edited(self, content: bytes) -> bool:
        return bool(self.sealing) and seals.has_seal(content) and not self.is_as_written(content)


# What users go on to work on, such as a derivation, is replaced only when they say so.
DOCUMENT = Kind("document", is_renewed=False)
REPORT = Kind(
    "report",
    seals.HTML,
    rb'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<meta name="viewport"[^\n]*\n'
    rb'<meta http-equiv="Content-Security-Policy"[^\n]*\n<title>pacsym: [^<]*</title>\n'
    rb'<style>\n[^<]*</style>\n</head>\n<body>\n<header>\n  <p class="brand">pacsym report</p>\n'
    rb".*</footer>\n</body>\n</html>\n?",
)
CERTIFICATES = Kind(
    "file of certificates", unsealed=rb'\{"format":"pacsym-certificates","version":\d+,"results":\[.*\]\}\n'
)
SMTLIB = Kind("script", seals.SMTLIB, rb"\(set-logic QF_[LN]RA\)\n.*\(check-sat\)\n")
# Matplotlib repeats each label in a comment. Nothing tells a PNG or a PDF with no seal from a user's own.
_UNSEALED_SVG = (
    rb'<\?xml [^>]*>\n<!DOCTYPE svg [^>]*>\n<svg xmlns:xlink="[^"]*" (?='
    rb'width="504pt" height="345.6pt".*<!-- sample size m -->.*<!-- Simulation: '
    rb'|width="504pt" height="331.2pt".*\n {5}<!-- ([^\n]{10,45}) -->.*\n {3}<!-- [a-z0-9-]+: \1'
    rb'|width="720pt".*<!-- factor lost by the step to it -->'
    rb")[^>]*>\n <metadata>\n.*</svg>\n"
)
_PLOTS = {
    ".png": Kind("plot", seals.PNG),
    ".svg": Kind("plot", seals.SVG, _UNSEALED_SVG),
    ".pdf": Kind("plot", seals.PDF),
}


def plot_kind(path: Path) -> Kind:
    if path.suffix.lower() not in _PLOTS:
        raise InputError("a plot's name must end in .png, .svg or .pdf", Place(str(path)))
    return _PLOTS[path.suffix.lower()]


def picture(figure: Figure, path: Path) -> bytes:
    """In the format that the name of the file asks for."""
    content = io.BytesIO()
    figure.savefig(content, format=path.suffix[1:].lower(), dpi=150)
    return content.getvalue()
