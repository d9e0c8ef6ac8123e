"""What an earlier exam left in the folder that a new one goes to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pacsym.errors import InputError, Place, WriteError
from pacsym.outputs import seals
from pacsym.outputs.destination import content_of
from pacsym.outputs.kinds import Kind

# With no seal, a PDF is known by its maker, by the first entry of its outline, which may be in UTF-16, and by
# having one end: a viewer that saves annotations adds a second.
_UNSEALED_PDF = (
    rb"(?=.*/Creator ?\(Typst )(?!.*%%EOF.*%%EOF)"
    rb"(?=.*/Title ?(?:\(1\. [^\n]*\d points?\)|<FEFF0031002E0020[0-9A-F]*0070006F0069006E0074(?:0073)?>))"
    rb"%PDF.*"
)
_UNSEALED_LATEX = (
    rb"\\documentclass\[a4paper,11pt(?:,answers)?\]\{exam\}\n\\usepackage\{iftex\}\n"
    rb".*\\newsavebox\{\\fittedbox\}\n.*\\end\{questions\}\n\\end\{document\}\n"
)
SHEETS = {
    ".pdf": Kind("paper", seals.PDF, _UNSEALED_PDF, is_renewed=False),
    ".tex": Kind("paper", seals.LATEX, _UNSEALED_LATEX, is_renewed=False),
}
_INDEX = Kind("index", unsealed=rb"\xef\xbb\xbfid,name,code,file(?:,q\d+)+\n.*")


@dataclass(frozen=True)
class Leftovers:
    stale: tuple[Path, ...] = ()  # pacsym's own, which no new file replaces
    derived: tuple[Path, ...] = ()  # the user's, but named after a paper, as what they compiled from it


def leftovers(folder: Path, new: Iterable[Path], force: bool) -> Leftovers:
    """Refuses to go on if one of them could be neither kept nor removed."""
    new = set(new)
    index = folder / "index.csv"
    try:
        papers, keys = (_files_in(folder / name) for name in ("papers", "keys"))
    except OSError as error:
        raise WriteError.of(error, str(folder)) from error
    # The index lists the last class. Those before it, and a lost index, leave pairs of a paper and its key.
    names = set(re.split(r'[,;"\s]', content_of(index).decode(errors="replace")))
    names |= {path.name for path in papers} & {path.name for path in keys}
    sheets = [path for path in (*papers, *keys) if path.name in names and path.suffix in SHEETS]
    if index in new:
        sheets += [folder / f"{stem}{suffix}" for stem in ("exam", "exam-key") for suffix in SHEETS]

    own = []
    for path in sheets:
        kind, content = SHEETS[path.suffix], content_of(path)
        if kind.was_edited(content) and path not in new:
            cause = "this belongs to an earlier exam, and was changed after pacsym wrote it"
            raise InputError(cause, Place(str(path)), "move it out of the folder, or change -o")
        if kind.is_as_written(content):
            own.append(path)
    if _INDEX.is_as_written(content_of(index)):
        own.append(index)
    stale = tuple(path for path in own if path not in new)
    if stale and not force:
        cause = f"the folder holds an earlier exam, with {stale[0].relative_to(folder)}"
        raise InputError(
            cause, Place(str(folder)), "pass --force to remove its papers and keys, or change -o"
        )
    stems, accounted = {path.stem for path in own}, {*own, *new}
    return Leftovers(
        stale,
        tuple(p for p in (*papers, *keys) if p.stem in stems and p.suffix in SHEETS and p not in accounted),
    )


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file()) if folder.is_dir() else []
