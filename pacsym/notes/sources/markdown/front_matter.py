"""The macros and the language that a Markdown file's front matter, or its project's settings, give it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from pacsym.errors import InputError, Place
from pacsym.notes.sources.macros import DEFINERS
from pacsym.notes.sources.skimming import skim
from pacsym.notes.sources.stream import END_OF_FILE
from pacsym.notes.sources.tokens import DEFINITIONS, Source, Token, made_at, read_source

_PROJECT_FILES = ("_quarto.yml", "_quarto.yaml", "myst.yml")
_INCLUDES = ("include-in-header", "include-before-body", "in_header", "before_body")
_SETTING = re.compile(rf"^\s*({'|'.join(_INCLUDES)}|header-includes|math|lang)\s*:", re.MULTILINE)
_STRING = r"""(?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')"""
_MATHJAX_TABLE = re.compile(r"""\b[mM]acros["']?\s*:\s*\{""")
_MATHJAX_MACRO = re.compile(
    rf"""(?:[\s,]|//.*)*+["']?\\*(?P<name>[A-Za-z]+)["']?\s*:\s*\[?\s*(?P<body>{_STRING})
    (?:\s*,\s*\d(?P<default>\s*,\s*{_STRING})?)?\s*\]?""",
    re.VERBOSE,
)
_IN_HEADER = {*DEFINERS, r"\let", r"\undef", r"\input", r"\usepackage", r"\newtheorem"}

Settings = dict[str, Any]


def project_file(path: Path) -> Path | None:
    """The settings of the Quarto or MyST project that holds this file."""
    folders = [path.parent, *Path(os.path.abspath(path)).parents[1:]]
    files = (folder / name for folder in folders for name in _PROJECT_FILES)
    return next((file for file in files if os.path.isfile(file)), None)


def _folder_settings(path: Path, project: Path) -> list[Path]:
    """Quarto adds the `_metadata.yml` of each folder from the project's down to the file's."""
    root = Path(os.path.abspath(project.parent))
    folders = [folder for folder in Path(os.path.abspath(path)).parents if folder.is_relative_to(root)]
    return [file for folder in reversed(folders) if os.path.isfile(file := folder / "_metadata.yml")]


def mathjax_definitions(text: str, place: Place) -> list[Token]:
    """The macros of a script that configures MathJax or KaTeX."""
    lines = []
    for table in _MATHJAX_TABLE.finditer(text):
        position = table.end()
        while macro := _MATHJAX_MACRO.match(text, position):
            name, body = "\\" + macro["name"], re.sub(r"\\(.)", r"\1", macro["body"][1:-1])
            lines.append(rf"\undef{name}" if macro["default"] else _numbered_macro(name, body))
            position = macro.end()
    return skim(Source("\n".join(lines), place), _IN_HEADER)


def read_settings(source: Source) -> Settings | None:
    """None if the text is no table of settings. A fault in it matters only if it may hide macros."""
    try:
        settings = yaml.load(source.text, yaml.BaseLoader)  # it builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError) as error:
        if not _SETTING.search(source.text):
            return None
        mark = getattr(error, "problem_mark", None)
        cause = f"this is not valid YAML: {getattr(error, 'problem', 'it cannot be read')}"
        raise InputError(cause, source.place(mark.index if mark else 0)) from error
    return settings if isinstance(settings, dict) else None


def header_tokens(front_matter: Source, encoding: str, with_project: bool) -> list[Token]:
    project = project_file(Path(front_matter.start.file)) if with_project else None
    tokens: list[Token] = []
    language = ""
    files = [project, *_folder_settings(Path(front_matter.start.file), project)] if project else []
    for source in [*(read_source(file, encoding) for file in files), front_matter]:
        settings = read_settings(source) or {}
        for table in _tables(settings):
            tokens += _definitions(table, source, encoding)
            language = str(table.get("lang", language))
    start = Token("", front_matter, 0)
    if re.match(r"fr\b", language, re.IGNORECASE):
        tokens += made_at(start, r"\usepackage", "[", "french", "]", "{", "babel", "}")
    return [*made_at(start, DEFINITIONS), *tokens, *made_at(start, END_OF_FILE)] if tokens else []


def _tables(settings: Settings) -> list[Settings]:
    """The settings, and those of the project and of each output format."""
    groups = [group for key in ("format", "output") if isinstance(group := settings.get(key), dict)]
    formats = [table for group in groups for table in group.values() if isinstance(table, dict)]
    tables = [settings, settings.get("project"), *formats, *(table.get("includes") for table in formats)]
    return list({id(table): table for table in tables if isinstance(table, dict)}.values())


def _definitions(table: Settings, source: Source, encoding: str) -> Iterator[Token]:
    folder = Path(source.start.file).parent
    texts = _listed(table.get("header-includes"))
    for entry in (entry for key in _INCLUDES for entry in _listed(table.get(key))):
        name = entry.get("file") if isinstance(entry, dict) else entry
        if isinstance(name, str) and name.lower().endswith((".tex", ".sty")):
            origin = Token("", source, max(source.text.find(name), 0))
            yield from made_at(origin, r"\input", "{", os.path.abspath(folder / name), "}")
        elif isinstance(name, str) and name.lower().endswith(".html") and os.path.isfile(folder / name):
            page = read_source(folder / name, encoding)
            yield from mathjax_definitions(page.text, page.start)
        elif isinstance(entry, dict):
            texts.append(entry.get("text"))
    if isinstance(macros := table.get("math"), dict):
        texts += [_numbered_macro(name, body) for name, body in macros.items()]
    for text in dict.fromkeys(text for text in texts if isinstance(text, str)):
        offset = max(source.text.find(text.split("\n")[0]), 0)
        yield from skim(Source(text, source.place(offset)), _IN_HEADER)
        yield from mathjax_definitions(text, source.place(offset))


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list) else [value]


def _numbered_macro(name: str, body: object) -> str:
    body = body.get("macro") if isinstance(body, dict) else body
    if not (isinstance(body, str) and name.startswith("\\")):
        return ""
    count = max(re.findall(r"#([1-9])", body), default="0")
    return rf"\newcommand{{{name}}}[{count}]{{{body}}}"
