"""Tells pacsym's own files from all others. A seal is a comment with the digest of the rest of the file.

So a file that only mentions pacsym has no seal, and one that somebody has worked on since has a broken one.
"""

from __future__ import annotations

import hashlib
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass

_WORDS = b"written by pacsym, sha256 "
_SEAL = re.compile(_WORDS + rb"([0-9a-f]{64})")


@dataclass(frozen=True)
class Sealing:
    """Where a format takes a seal, and how it hides it from the reader."""

    before: bytes  # the seal goes before the last of these
    comment: Callable[[bytes], bytes]

    def sealed(self, content: bytes) -> bytes:
        at = content.rindex(self.before)
        return content[:at] + self.comment(_WORDS + _digest(content)) + content[at:]

    def is_intact(self, content: bytes) -> bool:
        seals = list(_SEAL.finditer(content))
        if not seals:
            return False
        rest = _with_newlines(content).replace(_with_newlines(self.comment(seals[-1][0])), b"")
        return hashlib.sha256(rest).hexdigest().encode() == seals[-1][1]


def has_seal(content: bytes) -> bool:
    return bool(_SEAL.search(content))


def _with_newlines(content: bytes) -> bytes:
    """Git may change the line ends of a file that nobody has edited."""
    return content.replace(b"\r\n", b"\n")


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(_with_newlines(content)).hexdigest().encode()


def _png_chunk(text: bytes) -> bytes:
    data = b"Comment\0" + text
    return len(data).to_bytes(4) + b"tEXt" + data + zlib.crc32(b"tEXt" + data).to_bytes(4)


HTML = Sealing(b"</html>", lambda text: b"<!-- %s -->\n" % text)
SVG = Sealing(b"</svg>", HTML.comment)
LATEX = Sealing(b"\\end{document}", lambda text: b"%% %s\n" % text)
PDF = Sealing(b"startxref", LATEX.comment)  # after every object, so that no offset moves
PNG = Sealing(b"\0\0\0\0IEND", _png_chunk)
SMTLIB = Sealing(b"(check-sat)", lambda text: b"; %s\n" % text)
