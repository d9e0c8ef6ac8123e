"""What the divs, chunks and directives of Quarto, bookdown and MyST stand for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import takewhile

from pacsym.notes.sources.tokens import BOX

# Each environment, with the prefix of its labels.
ENVIRONMENTS = {
    "theorem": "thm",
    "lemma": "lem",
    "corollary": "cor",
    "proposition": "prp",
    "conjecture": "cnj",
    "definition": "def",
    "example": "exm",
    "exercise": "exr",
    "remark": "rem",
    "solution": "sol",
    "proof": "",
    "assumption": "",
}
_BY_PREFIX = {prefix: name for name, prefix in ENVIRONMENTS.items() if prefix}
_SYNONYMS = {"hypothesis": "assumption", "axiom": "assumption", "property": "proposition"}
_NOTE = "admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|aside|margin"
_PROSE = re.compile(
    rf"{_NOTE}|sidebar|topic|dropdown|toggle|card|div|container|tab-.*|grid.*|epigraph|block2?|asis|prf:.*"
)
_LAYOUT = re.compile(r"columns?|(non)?incremental|fragment|center|small(er)?|cell.*|content-visible|r-\w+")
_NOT_PROSE = re.compile(
    "math|(literal)?include|code.*|sourcecode|raw|eval-rst|mermaid|toctree|bibliography|image|csv-table"
    "|r|python|julia|bash|sh|sql|stan|ojs|dot|tikz|verbatim"
)
_DIRECTIVE = re.compile(r"\{([A-Za-z][\w:-]*)(?![\w:=-])([^\n]*?)\}[ \t]*(.*)")
_OPTION = re.compile(r"(?::|#\| *|)([\w-]+):(?:[ \t]+(.*)|$)")
_TITLE = re.compile(r"""\b(?:name|title)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


@dataclass(frozen=True)
class FencedBlock:
    directive: str = ""  # its name, if it is written as a chunk or a directive
    environment: str = ""
    title: str = ""
    label: str = ""
    option_lines: int = 0  # how many lines of its content are options


def holds_no_prose(info: str) -> bool:
    directive = _DIRECTIVE.match(info)
    return bool(directive and _NOT_PROSE.fullmatch(directive[1].lower()))


def read_block(info: str, content: str = "") -> FencedBlock:
    """`info` is what follows the opening fence."""
    named = _TITLE.search(info)
    title = (named[1] or named[2] or "") if named else ""
    if directive := _DIRECTIVE.match(info):
        options, count = _options(content)
        name = directive[1].lower()
        kind = name.removeprefix("prf:").removesuffix("-start")
        environment = _environment(kind) or ("remark" if _PROSE.fullmatch(name) else "")
        label = options.get("label") or options.get("name", "")
        if chunk := re.search(r"""\blabel\s*=\s*["']([^"']+)|\A[ ,]+([\w-]+) *(?:,|\Z)""", directive[2]):
            label = _bookdown_label(environment, chunk[1] or chunk[2])
        # The argument of a solution names its exercise.
        argument = "" if kind == "solution" else directive[3].strip()
        return FencedBlock(name, environment, title or argument, label, count)
    words = _TITLE.sub("", info).strip("{} ").split()
    label = next((word[1:] for word in words if word.startswith("#")), "")
    classes = [word.lstrip(".").lower() for word in words if not word.startswith("#")]
    if "-" in label and (environment := _BY_PREFIX.get(label.split("-")[0], "")):
        return FencedBlock("", environment, title, label)
    if environment := next(filter(None, map(_environment, classes)), ""):
        return FencedBlock("", environment, title, _bookdown_label(environment, label))
    if any(re.fullmatch(f"callout.*|{_NOTE}", name) for name in classes):
        return FencedBlock("", "remark", title, label)
    is_layout = all(_LAYOUT.fullmatch(name) for name in classes if "=" not in name) and "when-" not in info
    return FencedBlock() if is_layout else FencedBlock(environment=BOX)


def _environment(name: str) -> str:
    return name if name in ENVIRONMENTS else _SYNONYMS.get(name, "")


def _bookdown_label(environment: str, name: str) -> str:
    prefix = ENVIRONMENTS.get(environment)
    return f"{prefix}:{name}" if prefix and name and ":" not in name else name


def _options(content: str) -> tuple[dict[str, str], int]:
    lines = [line.strip() for line in content.split("\n")]
    if lines[0] == "---" and "---" in lines[1:]:
        count = lines.index("---", 1) + 1
    else:
        count = len([*takewhile(lambda line: line.startswith((":", "#|")) and _OPTION.match(line), lines)])
    options = [option for line in lines[:count] if (option := _OPTION.match(line))]
    return {option[1]: (option[2] or "").strip("\"' ") for option in options}, count
