"""Turns Markdown, Quarto, R Markdown and MyST into the tokens that the same notes would have in LaTeX."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path

from markdown_it.token import Token as MarkdownToken

from pacsym.errors import InputError, Place
from pacsym.notes.options import is_markdown
from pacsym.notes.sources.markdown import front_matter, math
from pacsym.notes.sources.markdown.blocks import FencedBlock, holds_no_prose, read_block
from pacsym.notes.sources.markdown.syntax import holds_display, parser
from pacsym.notes.sources.stream import unclosed
from pacsym.notes.sources.tokens import BOX, PARAGRAPH, SPACE, Source, Token, made_at, tokenize, unread_at

MAX_NESTED_DIRECTIVES = 20

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?![ \t]*\n)((?s:.*?))^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_SECTIONS = {"h1": r"\section", "h2": r"\subsection"}
_LISTS = {"bullet_list": "itemize", "ordered_list": "enumerate"}
_NESTING = (*_LISTS, "list_item", "admonition", "footnote_reference", "blockquote")
_STYLES = {"strong": r"\textbf", "em": r"\emph", "s": r"\sout"}
_STRUCK = re.compile(
    r"</?(del|s|strike)>|\$<su[bp]>|<span[^<>]*\b(hidden|none)\b|\]\{\.(content-)?hidden", re.IGNORECASE
)
_CONTAINER = re.compile(r"<(/?)(div|details|aside|del)\b", re.IGNORECASE)
_REFERENCE_ROLES = ("eq", "ref", "numref", "prf:ref", "math:numref")
_RAW_TEX = re.compile(r"\{=(la)?tex\}|\{raw\} +(la)?tex")
_CHILD = re.compile(r"(?:\A.*\bchild *=|^#\| *child:)(.*)", re.MULTILINE)  # knitr's way to include a file
_WORD = re.compile(r"[A-Za-z]+|(\s+)|.")
_HARMLESS = {
    **{character: "\\" + character for character in "{}%$#_&"},
    "\\": r"\textbackslash",
    "^": r"\textasciicircum",
    "~": r"\textasciitilde",
}


def markdown_tokens(source: Source, encoding: str = "utf-8-sig", is_included: bool = False) -> list[Token]:
    front, start, settings = Source("", source.start), 0, None
    if match := _FRONT_MATTER.match(source.text):
        candidate = Source(match[1], source.place(match.start(1)))
        looks_like_settings = re.match(r"[\w-]+:", match[1]) and not holds_display(match[1])
        settings = front_matter.read_settings(candidate)
        if settings is not None or looks_like_settings:
            front, start = candidate, match.end()
    writer = _Writer(source)
    if settings and holds_display(str(settings.get("abstract", ""))):
        writer.tokens.append(unread_at(Token("", front, 0), "cannot read the displays of the abstract"))
    writer.blocks(source.text[start:], source.text.count("\n", 0, start))
    return front_matter.header_tokens(front, encoding, with_project=not is_included) + writer.tokens


class _Passage:
    """Lines of the file without their margins, as markdown-it hands them over."""

    def __init__(self, text: str, source: Source, first_line: int) -> None:
        self.text, self._source = text, source
        lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)][:-1]
        self._shifts = []
        for number, (start, line) in enumerate(zip(self._starts, lines, strict=True), first_line):
            begin, end = source.line_span(number)
            found = source.text.rfind(line.strip(), begin, end)
            self._shifts.append(max(found, begin) - start - (len(line) - len(line.lstrip())))
        self._floor = source.line_span(first_line)[0]

    def at(self, position: int, text: str = "") -> Token:
        shift = self._shifts[bisect_right(self._starts, position) - 1]
        return Token(text, self._source, max(position + shift, self._floor))

    def tex(self, start: int = 0, end: int | None = None) -> list[Token]:
        return [self.at(t.offset, t.text) for t in tokenize(Source(self.text, Place()), start, end)]


@dataclass(frozen=True)
class _OpenBlock:
    environment: str  # empty if it makes none
    is_div: bool = False


class _Writer:
    def __init__(self, source: Source) -> None:
        self.tokens: list[Token] = []
        self._source = source
        self._open: list[_OpenBlock] = []
        self._environments = 0  # how many of them are open
        self._depth = 0
        self._here = Token("", source, 0)
        self._links: dict[str, object] = {}  # markdown-it's table of link definitions

    def blocks(self, text: str, first_line: int) -> None:
        nodes = parser().parse(text, self._links)
        self._open.append(_OpenBlock(""))
        index = 0
        while index < len(nodes):
            if lines := nodes[index].map:
                self._here = self._start_of_line(first_line + lines[0])
            index += self._block(nodes, index, first_line)
        self._close()

    def _block(self, nodes: Sequence[MarkdownToken], index: int, first_line: int) -> int:
        """Write the block at `index`, and tell how many nodes that took."""
        node = nodes[index]
        line = first_line + (node.map[0] if node.map else 0)
        kind = node.type.removesuffix("_open")
        if kind == "heading":
            self._heading(node.tag, nodes[index + 1], line)
            return 3
        if kind == "div" and node.info:
            block = read_block(node.info, node.content)
            following = nodes[index + 1 : index + 3]
            lacks_title = block.environment not in ("", BOX) and not block.title
            if lacks_title and following and following[0].type == "heading_open":
                title_line = first_line + (following[0].map or [0])[0]
                self._begin(block, self._inline(following[1], title_line)[0], is_div=True)
                return 4
            self._begin(block, self._title(block.title, line), is_div=True)
        elif kind == "div":
            if self._open[-1].is_div:
                self._end()
        elif kind == "inline":
            self._paragraph(node, line)
        elif kind in ("fence", "colon_fence"):
            self._fence(node, line)
        elif kind in _LISTS:
            self._begin(FencedBlock(environment=_LISTS[kind]))
        elif kind == "list_item":
            self._open.append(_OpenBlock(""))
            self._write(r"\item", SPACE)
        elif kind == "admonition":
            self._begin(FencedBlock(environment=read_block(node.meta["tag"]).environment or "remark"))
        elif kind == "admonition_title":
            self._pass_over(nodes[index + 1].content, "a title")
            return 3
        elif kind == "blockquote":
            is_callout = any(other.content.startswith("[!") for other in nodes[index + 2 : index + 3])
            self._begin(FencedBlock(environment=BOX * is_callout))
        elif kind == "footnote_reference":
            return self._footnote(nodes, index)
        elif kind.removesuffix("_close") in _NESTING:
            self._close()
        return 1

    def _pass_over(self, text: str, what: str) -> None:
        if holds_display(text):
            self.tokens.append(unread_at(self._here, f"cannot read the displays of {what}"))

    def _footnote(self, nodes: Sequence[MarkdownToken], index: int) -> int:
        """A footnote is left out, unless it holds a display. That needs the footnote's own hypotheses."""
        end = next(n for n in range(index + 1, len(nodes)) if nodes[n].level == nodes[index].level)
        if not any(holds_display(node.content) or node.info == "math" for node in nodes[index:end]):
            return end + 1 - index
        self._begin(FencedBlock(environment="remark"))
        return 1

    def _start_of_line(self, line: int) -> Token:
        begin, end = self._source.line_span(line)
        return Token("", self._source, end - len(self._source.text[begin:end].lstrip(" \t>")))

    def _write(self, *texts: str) -> None:
        self.tokens += made_at(self._here, *texts)

    def _break(self) -> None:
        if self.tokens and self.tokens[-1].text != PARAGRAPH:
            self.tokens += made_at(self.tokens[-1], PARAGRAPH)

    def _begin(self, block: FencedBlock, title: Sequence[Token] = (), is_div: bool = False) -> None:
        self._open.append(_OpenBlock(block.environment, is_div))
        if not block.environment:
            return
        self._environments += block.environment != BOX
        self._write(rf"\begin{{{block.environment}}}")
        if title:
            guard = any(token.text == "]" for token in title)
            self._write("[", *"{" * guard)
            self.tokens += title
            self._write(*"}" * guard, "]")
        self.tokens += math.labelled(self._here, block.label)
        self._write(SPACE)

    def _end(self) -> None:
        if environment := self._open.pop().environment:
            self._environments -= environment != BOX
            self.tokens += made_at(self.tokens[-1], rf"\end{{{environment}}}", PARAGRAPH)

    def _close(self) -> None:
        """End the innermost container, with the divs that were left open in it."""
        while self._open[-1].is_div:
            self._end()
        self._end()

    def _heading(self, tag: str, inline: MarkdownToken, line: int) -> None:
        title, label = self._inline(inline, line)
        # A section would end the theorem or the list that holds the heading.
        self._write(r"\textbf" if self._environments else _SECTIONS.get(tag, r"\subsubsection"), "{")
        self.tokens += title
        self._write("}")
        self.tokens += math.labelled(self._here, label)
        self._break()

    def _paragraph(self, inline: MarkdownToken, line: int) -> None:
        if re.fullmatch(r"\([\w:.-]+\)=|\+\+\+.*", inline.content):  # MyST's targets and cell breaks
            return
        tokens = self._inline(inline, line)[0]
        if tokens and tokens[0].text == "[" and self.tokens and self.tokens[-1].text == SPACE:
            self._write("{", "}")  # so that it is no optional argument
        self.tokens += tokens
        self._break()

    def _fence(self, node: MarkdownToken, line: int) -> None:
        info = node.info.strip()
        block = read_block(info, node.content) if re.match(r"\{[A-Za-z]", info) else FencedBlock()
        content = "\n".join(node.content.split("\n")[block.option_lines :])
        first_line = line + 1 + block.option_lines
        passage = _Passage(content, self._source, first_line)
        if re.match(r"(?i)math(\s|$)|\{\.math\b", info) or block.directive == "math":
            tokens = _Passage(block.title, self._source, line).tex() + passage.tex()
            for number, part in enumerate(_equations(tokens) if block.directive else [tokens]):
                start, label = (part[0], "") if number else (self._here, block.label)
                self.tokens += math.display(part, start, part[-1] if part else start, label)
        elif block.directive == "include":
            self.tokens += self._include(block.title, self._here)
        elif children := _CHILD.search(f"{info}\n{node.content}" if block.directive else ""):
            for name in re.findall(r"[^\s\"',()\[\]]+\.\w+", children[1]):
                self.tokens += self._include(name, self._here)
        elif _RAW_TEX.fullmatch(info) and math.is_balanced(tokens := passage.tex()):
            self.tokens += tokens
        elif info.startswith("{=") or block.directive in ("eval-rst", "raw"):
            self._pass_over(content, f"this {info} block")
        elif block.environment or (block.directive and not holds_no_prose(info) and holds_display(content)):
            self._depth += 1
            if self._depth > MAX_NESTED_DIRECTIVES:
                cause = f"directives are nested more than {MAX_NESTED_DIRECTIVES} deep"
                raise InputError(cause, self._here.place)
            inner = FencedBlock(environment=block.environment or "remark", label=block.label)
            self._begin(inner, self._title(block.title, line))
            self.blocks(content, first_line)
            self._end()
            self._depth -= 1
        self._break()

    def _include(self, name: str, origin: Token) -> list[Token]:
        name = name.strip().strip("\"'")
        if not (is_markdown(Path(name)) or name.lower().endswith(".tex")):
            return []
        if name.startswith("/") and (project := front_matter.project_file(Path(self._source.start.file))):
            name = os.path.abspath(project.parent / name[1:])
        return made_at(origin, r"\input", "{", name, "}")

    def _title(self, text: str, line: int) -> list[Token]:
        return self._inline(parser().parseInline(text)[0], line)[0] if text else []

    def _inline(self, inline: MarkdownToken, line: int) -> tuple[list[Token], str]:
        """The tokens, and the identifier among the attributes."""
        passage = _Passage(inline.content, self._source, line)
        tokens: list[Token] = []
        label = ""
        for node in inline.children or []:
            if node.type == "attributes" and (identifier := re.search(r"#([^\s}]+)", node.meta["match"][0])):
                label = identifier[1]
            for token in self._span(node, passage):
                if token.text != SPACE or (tokens and tokens[-1].text != SPACE):
                    tokens.append(token)
        tokens = tokens[:-1] if tokens and tokens[-1].text == SPACE else tokens
        if tokens and _STRUCK.search(inline.content):  # the tags need not be paired
            tokens = [*made_at(tokens[0], r"\sout", "{"), *tokens, *made_at(tokens[-1], "}")]
        return tokens, label

    def _span(self, node: MarkdownToken, passage: _Passage) -> list[Token]:
        start = node.meta.get("start", 0)
        here = passage.at(start)
        style, _, side = node.type.partition("_")
        if "match" in node.meta:
            return self._part(node.meta["match"], node.meta["end"], passage)
        if style == "text":
            return list(_words(node.content, passage, start))
        if style in _STYLES:
            here = passage.at(start - (node.type == "strong_open"))
            return made_at(here, _STYLES[style], "{") if side == "open" else made_at(here, "}")
        if node.type in ("softbreak", "hardbreak") or node.content.lower().startswith("<br"):
            return made_at(here, SPACE)
        if node.type == "html_inline" and (tag := _CONTAINER.match(node.content)):
            return made_at(here, rf"\{'exit' if tag[1] else 'enter'}@{{{BOX}}}")
        if node.type == "html_inline" and (heading := re.match(r"<(h[1-6])\b", node.content.lower())):
            return made_at(here, _SECTIONS.get(heading[1], r"\subsubsection"), "{", "}")
        if node.type == "image" and holds_display(node.content):
            return [unread_at(here, "cannot read the displays of a caption")]
        if node.type == "code_inline" and node.content.replace(" ", "").isalpha():
            return list(_words(node.content, passage, start))
        if node.type == "link_close":
            return made_at(here, r"\link@")
        if node.type == "myst_role":
            start = passage.text.find(node.content, start + len(node.meta["name"]) + 2)
            if node.meta["name"] == "math":
                tokens = tokenize(Source(node.content, Place()))
                inside = [passage.at(max(start, 0) + token.offset, token.text) for token in tokens]
                return math.inline_formula(inside, here, here)
            if node.meta["name"] in _REFERENCE_ROLES:
                return math.reference(here, node.content.rpartition("<")[2].removesuffix(">"))
            if not node.meta["name"].startswith(("cite", "doc", "download")):
                return list(_words(node.content.partition(" <")[0], passage, max(start, 0)))
        return []

    def _part(self, match: re.Match[str], end: int, passage: _Passage) -> list[Token]:
        here = passage.at(match.start())

        def first_of(*groups: str) -> str:
            return next(group for group in groups if match[group] is not None)

        match match.lastgroup:
            case "annotation":
                return [passage.at(match.start("words") - 1, "%" + match["words"])]
            case "comment" if match["line"]:
                start = match.start("line")
                return [passage.at(start - 1, "%" + passage.text[start:end].rstrip())]
            case "display":
                if match["dollars"] is not None and not match["closed"]:
                    raise unclosed(here._replace(text="$$"))
                first, last = match.span(first_of("dollars", "brackets", "bare"))
                label = match["id"] or match["tag"] or ""
                return math.display(passage.tex(first, last), here, passage.at(last), label)
            case "hidden" if match["element"] == "script":
                return front_matter.mathjax_definitions(match[0], here.place)
            case "script":
                write = math.display if match["mode"] else math.inline_formula
                return write(passage.tex(*match.span("tex")), here, passage.at(end - 1))
            case "doubled":
                return [unread_at(here, "cannot tell which backslashes are doubled; put it between $$")]
            case "foreign":
                return [unread_at(here, "cannot read a display that is written in this way")]
            case "stray" | "structure" if not match["label"]:
                return made_at(here, match[0])
            case "formula":
                first, last = match.span(first_of("inside", "parentheses"))
                quoted = passage.text[first] == passage.text[last - 1] == "`"  # GitHub's $`x`$
                inside = passage.tex(first + quoted, last - quoted)
                return math.inline_formula(inside, here, passage.at(last))
            case "definition":
                return math.split_definitions(passage.tex(match.start(), end))[0]
            case "reference":
                name = match[first_of("latex", "bookdown", "quarto")]
                return math.reference(here, name[0].lower() + name[1:] if match["quarto"] else name)
            case "structure":
                return math.labelled(here, match["label"])
            case "shortcode" if match["file"]:
                return self._include(match["file"], here)
        return []


def _words(text: str, passage: _Passage, start: int) -> Iterator[Token]:
    for word in _WORD.finditer(text):
        token = passage.at(start + word.start(), SPACE if word[1] else word[0])
        yield from made_at(token, _HARMLESS[word[0]]) if word[0] in _HARMLESS else [token]


def _equations(tokens: list[Token]) -> list[list[Token]]:
    """In a math directive, a blank line starts another equation."""
    if any(token.text == r"\begin" for token in tokens):
        return [tokens]
    runs = groupby(tokens, key=lambda token: token.text == PARAGRAPH)
    return [list(run) for is_blank, run in runs if not is_blank]
