"""Teaches markdown-it the syntax that mathematical notes add to Markdown, and to keep positions.

Formulas have rules of their own: those of the plugins end a display at a line that looks like a list.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from pacsym.notes.sources.macros import DEFINERS
from pacsym.notes.sources.markdown.blocks import ENVIRONMENTS, holds_no_prose
from pacsym.notes.sources.skimming import end_of_command
from pacsym.notes.sources.tokens import DISPLAY_ENVIRONMENTS
from pacsym.notes.sources.vocabulary import ONLY_IN_MATH

InlineRule = Callable[[StateInline, bool], bool]

_DEFINER = "|".join(map(re.escape, [*DEFINERS, r"\let"]))
_IN_LINES = r"[^\\\n]|\n(?![ \t>]*\n)"
_LABEL = r"""(?:
      [ \t]*+\n?[ \t]*+\{[^{}\n#]*\#(?P<id>[^\s{}]++)[^{}\n]*\}
    | [ \t]*\((?P<tag>[^\s()$<>=]+)\)(?=[ \t]*$)
)?"""
# The outermost group that matches names the kind of token.
_PART = re.compile(
    rf"""
      (?P<annotation><!--[ \t%]*(?P<words>pacsym[ \t]*:.*?)[ \t]*-->)
    | (?P<script>
          <script\s+type=["']math/tex(?P<mode>;\s*mode=display)?["']\s*>(?P<tex>(?s:.*?))(?:</script>|\Z)
      )
    | (?P<hidden>
          <!--(?s:.*?)(?:-->|\Z)
        | \{{%-?[ ]*comment[ ]*-?%\}}(?s:.*?)(?:\{{%-?[ ]*endcomment[ ]*-?%\}}|\Z)
        | \{{--(?:{_IN_LINES})*?--\}}
        | <(?P<element>script|style)\b[^<>]*>(?s:.*?)(?:</(?P=element)>|\Z)
      )
    | (?P<comment>%+[ \t]*(?P<line>pacsym[ \t]*:)?.*)
    | (?P<display>
          (?: \$\$(?P<dollars>(?:[^\\$]|\\(?s:.)|\$(?!\$))*+)(?P<closed>\$\$)?
            | \\\[(?P<brackets>(?:\\[^\[\]]|{_IN_LINES})*+)\\\]
            | (?P<bare>\\begin\{{(?P<name>(?:{DISPLAY_ENVIRONMENTS}|aligned|gathered|split|cases|array)\*?)\}}
                       (?s:.*?)(?:\\end\{{(?P=name)\}}|\Z))
          ){_LABEL}
      )
    | (?P<formula>
          \$(?P<inside>(?:\\text[a-z]*\{{[^{{}}\n]*\}}|\\(?s:.)|(?!\$)(?:{_IN_LINES}))++)\$
        | \\\((?P<parentheses>(?:\\[^()]|{_IN_LINES})*+)\\\)
      )
    | (?P<definition>(?:{_DEFINER})(?=[ *]*[\\{{]))
    | (?P<reference>
          \\(?:eq|c|C|auto|)ref\{{(?P<latex>[^{{}}\n]+)\}} | \\@ref\((?P<bookdown>[^\s()]+)\)
        | (?<!\w)@(?P<quarto>(?i:eq|thm|lem|cor|prp|cnj|def|exm|exr|rem|sol|sec|fig|tbl)-\w+(?:[-:.]\w+)*)
      )
    | (?P<structure>\\(?:begin|end)\{{(?:{"|".join(ENVIRONMENTS)})\}} | \\label\{{(?P<label>[^{{}}\n]+)\}})
    | (?P<doubled>\\\\\[(?![-\d.]+[a-z]{{2}}\])(?:\\[^\[\]]|{_IN_LINES})*?\\\\\])
    | (?P<foreign>
          \{{\{{<[ ]*(?:katex[ ]+display|math)\b | `[^`\n]*(?:\$\$|\\\[)[^`\n]*`\{{=\w+\}}
        | \\begin\{{[A-Za-z]+\*?\}}(?=(?:\\(?!end\b)|{_IN_LINES})*?=)
      )
    | (?P<stray>(?:{"|".join(map(re.escape, sorted(ONLY_IN_MATH)))})(?![A-Za-z]))
    | (?P<shortcode>\{{\{{<[ \t]*(?:include[ \t]+(?P<file>[^<>\n]+)|[^<>\n]*)>\}}\}})
    | (?P<attributes>\{{(?:-|[\#.:][ ]?[A-Za-z.\#][^{{}}\n$]*)\}})
    """,
    re.VERBOSE | re.MULTILINE,
)
_START = re.compile(r"[<%$\\`]|\{%")
_CODE_OR_ESCAPE = re.compile(r"(`++)(?:[^`\n]|\n(?![ \t>]*\n)|(?!\1(?!`))`++)*+\1|`+|\\.|.")
_IN_NOTE = r"\$[^$\n]*+\$|[^\[\]]"
_NOTE = re.compile(rf"\[\^[^\s\[\]]++\]|\^\[(?:{_IN_NOTE}|\[(?:{_IN_NOTE})*+\])*+\]")
_MATH_BLOCK = re.compile(r"^[ \t>]*(?:(?:```+|~~~+|:::+) ?\{?\.?math\b|\.\. math::)", re.MULTILINE)
_DIV = re.compile(r":{3,}[ \t]*(.*)")
_OPTION = re.compile(r":[\w-]+:")


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": 40})
    markdown.enable("strikethrough")
    markdown.use(colon_fence_plugin).use(myst_role_plugin).use(admon_plugin)
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    # HTML blocks hold formulas too, and joined texts would lose their positions.
    markdown.disable(["html_block", "text_join", "fragments_join"])
    markdown.disable("footnote_ref")  # it takes quadratic time on brackets that are never closed
    blocks, inlines = markdown.block.ruler, markdown.inline.ruler
    blocks.before("code", "indented_formulas", _indented_formulas)
    blocks.before("colon_fence", "div", _div, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    blocks.before("reference", "bracket_before_formulas", _bracket_before_formulas)
    blocks.before("lheading", "paragraph_with_formulas", _paragraph)
    inlines.before("escape", "part", _part)
    inlines.before("escape", "note", _note)
    inlines.push("character", _character)
    for name, rule in zip(inlines.get_active_rules(), inlines.getRules(""), strict=True):
        inlines.at(name, _placed(rule))
    return markdown


def holds_display(text: str) -> bool:
    matches = (match for match, _ in _parts(text, 0, len(text)))
    found = (match.lastgroup in ("display", "doubled", "foreign") or match["mode"] for match in matches)
    return any(found) or bool(_MATH_BLOCK.search(text))


def _placed(rule: InlineRule) -> InlineRule:
    """Each token gets the offset in its paragraph at which its rule began."""

    def run(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if state.pending and not silent:
            state.pushPending()
        for index, token in enumerate(state.tokens[count:]):
            is_mark = token.content in ("*", "_")  # a run of these has a token for each
            token.meta.setdefault("start", state.pos - 1 if token.nesting < 0 else start + index * is_mark)
        return True

    return run


def _character(state: StateInline, silent: bool) -> bool:
    if not silent:
        state.pending += state.src[state.pos]
    state.pos += 1
    return True


def _note(state: StateInline, silent: bool) -> bool:
    """A footnote's mark is left out. So is a footnote written in place, unless it holds a display."""
    match = _NOTE.match(state.src, state.pos, state.posMax)
    if not match or holds_display(match[0]):
        return False
    state.pos = match.end()
    return True


def _part(state: StateInline, silent: bool) -> bool:
    if not (found := _part_at(state.src, state.pos, state.posMax)):
        return False
    match, end = found
    if not silent:
        state.push(str(match.lastgroup), "", 0).meta.update(match=match, end=end)
    state.pos = end
    return True


def _part_at(text: str, start: int, limit: int) -> tuple[re.Match[str], int] | None:
    if text[start] == "%" and not _starts_line(text, start):
        return None
    if not (match := _PART.match(text, start, limit)):
        return None
    if match["inside"] and not _is_formula(match):
        return None
    if match["comment"] and not match["line"] and "$$" in match[0]:
        return None
    if match["definition"]:
        line_start = text.rfind("\n", max(start - 200, 0), start) + 1
        if re.search(r"[^\s>$]", text[line_start:start]):
            return None
        return match, min(end_of_command(text, start), limit)
    return match, match.end()


def _starts_line(text: str, position: int) -> bool:
    while position and text[position - 1] in " \t>":
        position -= 1
    return not position or text[position - 1] == "\n"


def _is_formula(match: re.Match[str]) -> bool:
    """Pandoc's rule tells formulas from prices. Other renderers allow spaces inside the dollars."""
    inside, text = match["inside"], match.string
    before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    if "<!--" in inside or (before.isdigit() and inside[0] not in "\\^_"):
        return False
    if re.fullmatch(r"\d[\w\s.,]*", inside) and re.search(r"\s[^\W\d]{2,}+\s", inside):
        return False
    if inside == inside.strip() and not after.isdigit():
        return True
    if (inside[0].isdigit() and after.isdigit()) or (inside[-1].isspace() and re.match(r"[\w\\$]", after)):
        return False
    return bool(re.search(r"\\[A-Za-z]|[=<>^_]|\A\s*[A-Za-z](?![A-Za-z])[^A-Za-z]*\Z", inside))


def _parts(text: str, start: int, end: int, limit: int | None = None) -> Iterator[tuple[re.Match[str], int]]:
    """Those that start before `end`, outside code."""
    while mark := _START.search(text, start, end):
        if found := _part_at(text, mark.start(), limit or end):
            yield found
            start = found[1]
        else:
            passed = _CODE_OR_ESCAPE.match(text, mark.start(), end)
            assert passed
            start = passed.end()


def _paragraph(state: StateBlock, start: int, end: int, silent: bool, needs_display: bool = False) -> bool:
    """A paragraph that goes on while a formula or a comment is open, whatever its lines look like."""
    endings = state.md.block.ruler.getRules("paragraph")
    outer, state.parentType = state.parentType, "paragraph"
    line, position, is_ours = start, 0, False
    while True:
        position = max(position, state.bMarks[line])
        for match, stop in _parts(state.src, position, state.eMarks[line], state.eMarks[end - 1]):
            position = stop
            is_ours |= bool(match["display"] or match["annotation"] or match["line"] or match["definition"])
            is_ours |= stop > state.eMarks[line] and not needs_display
        if position > state.eMarks[line]:
            while position > state.eMarks[line]:
                line += 1
            continue
        line += 1
        if line >= end or state.isEmpty(line) or re.fullmatch("=+|-+", _line(state, line)):
            break
        may_interrupt = 0 <= state.sCount[line] <= state.blkIndent + 3
        if may_interrupt and any(rule(state, line, end, True) for rule in endings):
            break
    state.parentType = outer
    if is_ours:
        state.push("paragraph_open", "p", 1).map = [start, line]
        inline = state.push("inline", "", 0)
        inline.content = state.getLines(start, line, state.blkIndent, False).strip()
        inline.map, inline.children = [start, line], []
        state.push("paragraph_close", "p", -1)
        state.line = line
    return is_ours


def _indented_formulas(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An indented display is not code."""
    return state.is_code_block(start) and _paragraph(state, start, end, silent, needs_display=True)


def _bracket_before_formulas(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`[Step 1]: $$x=1$$` defines no link."""
    line = _line(state, start)
    return line.startswith("[") and holds_display(line) and _paragraph(state, start, end, silent)


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _div(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """One line of colons, with MyST's options. Pandoc's divs nest though their fences are equally long."""
    match = _DIV.match(_line(state, start))
    if not match or holds_no_prose(match[1]):
        return False
    if not silent:
        line = start + 1
        while match[1] and line < end and _OPTION.match(_line(state, line)):
            line += 1
        if match[1][:1] == "{" and match[1][1:2].isalpha() and line < end and _line(state, line) == "---":
            closings = (n + 1 for n in range(line + 1, min(line + 50, end)) if _line(state, n) == "---")
            line = next(closings, line)
        token = state.push("div", "", 0)
        token.info, token.map = match[1].rstrip(": \t"), [start, line]
        token.content = state.getLines(start + 1, line, state.sCount[start], True)
        state.line = line
    return True
