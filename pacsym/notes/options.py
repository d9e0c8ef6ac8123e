"""How notes are to be read. Importing this module is cheap."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

MARKDOWN_SUFFIXES = (".md", ".qmd", ".rmd")
SUFFIXES = (".tex", *MARKDOWN_SUFFIXES)


@dataclass(frozen=True)
class Options:
    encoding: str = "utf-8-sig"
    main: Path | None = None  # the book whose macros a chapter takes
    prose: bool = True


DEFAULTS = Options()


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN_SUFFIXES
