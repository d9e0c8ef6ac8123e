"""What an earlier exam left in the folder that a new one goes to."""

from __future__ import annotations

import re
from collections import Counter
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
_CELL = re.compile(r'[^,;"\s]+')  # whichever way a spreadsheet has saved the index since


@dataclass(frozen=True)
class Leftovers:
    stale: tuple[Path, ...] = ()  # pacsym's own, which no new file replaces
    compiled: tuple[Path, ...] = ()  # by the user, from a source that is now replaced


def leftovers(folder: Path, new: Iterable[Path], force: bool) -> Leftovers:
    """Refuses to go on if one of them could be neither kept nor removed."""
    new, index = set(new), folder / "index.csv"
    try:
        found = [path for name in ("papers", "keys") for path in _sheets_in(folder / name)]
    except OSError as error:
        raise WriteError.of(error, str(folder)) from error
    # The index lists the last class. Those before it, and a lost index, leave pairs of a paper and its key.
    listing, copies = content_of(index), Counter(path.name for path in found)
    cells = _CELL.findall(listing.decode("utf-8-sig", errors="replace"))
    listed = set(cells if cells[:4] == ["id", "name", "code", "file"] else ())
    dealt = {path for path in found if path.name in listed or copies[path.name] > 1}
    if index in new:
        lone = [folder / f"{stem}{suffix}" for stem in ("exam", "exam-key") for suffix in SHEETS]
        found += filter(Path.is_file, lone)
        dealt.update(lone)

    own, stems = [index] if _INDEX.is_as_written(listing) else [], set()
    for path in found:
        kind, content = SHEETS[path.suffix], content_of(path)
        is_intact = kind.is_as_written(content)
        if is_intact or kind.was_edited(content):
            stems.add(path.stem)
        if is_intact and path in dealt:
            own.append(path)
    stale = tuple(sorted(path for path in own if path not in new))
    if stale and not force:
        cause = f"the folder holds an earlier exam, with {stale[0].relative_to(folder)}"
        hint = "pass --force to remove its papers and keys, or change -o"
        raise InputError(cause, Place(str(folder)), hint)

    # A marked script or a renamed copy must not be lost, and would pass for a paper of the new exam.
    accounted = {*own, *new}
    others = [p for p in found if p not in accounted and (p.stem in stems or p.name in listed)]
    compiled = tuple(path for path in others if path.with_suffix(".tex") in new)
    if kept := next((path for path in others if path not in compiled), None):
        cause = "this belongs to an earlier exam, but is not as pacsym left it"
        raise InputError(cause, Place(str(kept)), "move it out of the folder, or change -o")
    return Leftovers(stale, compiled)


def _sheets_in(folder: Path) -> list[Path]:
    paths = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in paths if path.suffix in SHEETS and path.is_file())
