"""The stream of tokens that a file of notes gives."""

import re
from pathlib import Path

from pacsym.notes.sources.opening import open_notes


def write(folder: Path, files: dict[str, str]) -> Path:
    """Write the files, and give the path of the first."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files))


def stream(path: Path, main: Path | None = None) -> list:
    expander, tokens = open_notes(path, main=main)
    result = []
    for token in expander.expand(tokens):
        if token.text in (r"\(", r"\[", r"\begin{equation}"):
            expander.in_math = True
        elif token.text in (r"\)", r"\]", r"\end{equation}"):
            expander.in_math = False
        result.append(token)
    return result


def text(path: Path, main: Path | None = None) -> str:
    """Without spaces, and with a pilcrow for each run of paragraph breaks inside."""
    joined = "".join("¶" if token.text == r"\par" else token.text for token in stream(path, main))
    return re.sub("¶+", "¶", joined.replace(" ", "")).strip("¶")
