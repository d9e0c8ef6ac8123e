"""Builds the tree of a document from its expanded tokens."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from pacsym.errors import InputError, Place
from pacsym.notes.document.annotations import Annotations
from pacsym.notes.document.parts import Part, Reference, Sentence, items_in
from pacsym.notes.document.sentences import SentenceSplitter
from pacsym.notes.document.unknown_commands import UnknownCommands
from pacsym.notes.phrases import part_kinds
from pacsym.notes.sources.expansion import MacroExpander
from pacsym.notes.sources.math_mode import Display, opens_display, take_display, take_inline
from pacsym.notes.sources.text import ACCENTS
from pacsym.notes.sources.tokens import BOX, PARAGRAPH, SPACE, UNREAD, Token, joined, made_at
from pacsym.notes.sources.vocabulary import CITING, END_MARKS, NOT_TEXT, NOTES, THEOREM_DECLARATIONS

MAX_DEPTH = 100
END_OF_PROOF = "∎"
CENTRED = "center"  # the environment of an inline formula that is set on a line of its own
_SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_FRAME_LEVEL = len(_SECTIONS) + 1
_ENVIRONMENT = re.compile(r"\\(?:(begin|enter@)|end|exit@)\{(.*)\}")
_FRAME = re.compile(r"[a-z]{0,2}frame[^d]?|slide")
_CASE = re.compile(r"\bcase?\b", re.IGNORECASE)
_BOX = re.compile("tcolorbox|mdframed")
_NO_PROSE = re.compile(
    r"(figure|wrapfigure|table|tabular|longtable|tikz|axis|picture|pspicture|algorithm|thebibliography)\w*"
)
_END_OF_TITLE, _END_OF_NOTE = r"\endtitle@", r"\endnote@"


def read_outline(path: str, expander: MacroExpander, tokens: Sequence[Token]) -> tuple[Part, Annotations]:
    return _OutlineBuilder(path, expander, tokens).build()


def _plain(tokens: Sequence[Token]) -> str:
    words: list[Sentence] = []
    reader = SentenceSplitter(words.append)
    for token in tokens:
        is_shown = token.text in ACCENTS or token.text[0] != "\\"
        reader.character(token if is_shown else token._replace(text="{"))
    reader.end()
    return " ".join(getattr(item, "text", "") for sentence in words for item in sentence.items).strip()


def _kind_named(name: str) -> str:
    return next(filter(None, map(part_kinds().get, name.lower().split())), "")


class _OutlineBuilder:
    def __init__(self, path: str, expander: MacroExpander, tokens: Sequence[Token]) -> None:
        self.expander, self.stream = expander, expander.expand(tokens)
        self.ahead = expander.stream  # not yet expanded
        self.root = Part("document", Place(path))
        # What is open: the name of an environment, if it is one, and the part that its text goes to.
        self.open: list[tuple[str, Part]] = [("", self.root)]
        self.annotations = Annotations()
        self.text = self.body = SentenceSplitter(self.deliver)
        # What each open footnote has interrupted.
        self.interrupted: list[tuple[SentenceSplitter, SentenceSplitter, int, Part]] = []
        self.unknowns = UnknownCommands(expander)
        self.declared: dict[str, tuple[str, str]] = {}  # the kind and the printed name of each environment
        self.style = "plain"
        self.in_preamble = True
        self.previous = ""  # the last token of the text that was not blank
        self.commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(("\\" + name for name in _SECTIONS), self.section),
            **dict.fromkeys((*CITING, r"\namecref"), self.reference),
            **dict.fromkeys(NOT_TEXT, self.pass_over),
            **dict.fromkeys(THEOREM_DECLARATIONS, self.declare),
            **dict.fromkeys((r"\cite", r"\citep", r"\citet", r"\link@"), self.citation),
            **dict.fromkeys(END_MARKS, self.end_of_proof),
            **dict.fromkeys((*NOTES, r"\caption"), self.note),
            _END_OF_NOTE: self.end_note,
            PARAGRAPH: lambda _: self.text.paragraph(),
            _END_OF_TITLE: self.end_title,
            r"\theoremstyle": self.set_style,
            r"\frametitle": lambda token: self.title(self.ahead.argument(), token),
            r"\item": self.item,
            r"\question": self.question,
            r"\label": self.label,
            r"\skipped@": lambda _: self.annotations.forget_last(),
            r"\begin{document}": self.begin_document,
            r"\begin{subequations}": self.annotations.begin_subequations,
            r"\end{subequations}": lambda _: self.annotations.end_subequations(),
        }

    def build(self) -> tuple[Part, Annotations]:
        for token in self.stream:
            if token.text == r"\end{document}" and len(self.expander.files.open) <= 1:  # of the main file
                self.expander.require_closed(0)
                break
            self.take(token)
            self.previous = self.previous if token.text in (SPACE, PARAGRAPH) else token.text
        self.text.end()
        self.annotations.finish()
        return self.root, self.annotations

    @property
    def part(self) -> Part:
        return self.open[-1][1]

    @property
    def in_prose(self) -> bool:
        return self.open[-1][0] != "no prose"

    def deliver(self, sentence: Sentence) -> None:
        self.part.children.append(sentence)

    def take(self, token: Token) -> None:
        text = token.text
        if why := self.unknowns.why_unread(token, self.in_prose and self.text is self.body):
            self.display(Display(UNREAD, token, (), unread=why))
        elif text in self.commands:
            self.text.end_word()
            self.commands[text](token)
        elif text[0] == "%" and len(text) > 1:
            self.annotations.add(token)
        elif text[0] not in "\\$" or text in ACCENTS or text == r"\%":
            if self.in_prose:
                self.text.character(token)
                if self.unknowns.in_argument and text.isalpha():
                    self.text.end_word()
                    self.mark_if_undecided()
        elif opens_display(token, self.expander):
            self.display(take_display(self.expander, self.stream, token))
        elif text in ("$", r"\(", r"\begin{math}"):
            self.inline(token)
        elif environment := _ENVIRONMENT.fullmatch(text):
            (self.begin if environment[1] else self.end)(environment[2].rstrip("*"), token)
        else:
            self.unknowns.pass_command(token)
            self.text.character(token._replace(text=SPACE))

    def display(self, display: Display) -> None:
        self.body.display(self.annotations.attach(display, self.expander.macros))
        self.mark_if_undecided()

    def inline(self, start: Token) -> None:
        opens_row = self.previous == r"\\" and self.open[-1][0] == "center"
        opens_line = opens_row or self.previous == r"\begin{center}"
        tokens = take_inline(self.expander, self.stream, start)
        if joined(tokens) in END_MARKS:
            self.end_of_proof(start)
        elif self.in_prose and opens_line and self.ahead.peek() in (r"\end", r"\\", "}"):
            self.display(Display(CENTRED, start, tuple(tokens)))
        elif self.in_prose:
            self.text.inline([token for token in tokens if token.text[0] != "%"], start)
            self.mark_if_undecided()

    def mark_if_undecided(self) -> None:
        if self.expander.conditions.undecided or self.unknowns.in_argument:
            self.body.mark_hidden(may_be_title=self.unknowns.in_argument)

    def begin_document(self, _: Token) -> None:
        if self.in_preamble:
            self.body.end()
            self.in_preamble, self.open = False, self.open[:1]
            self.root.children.clear()
            self.annotations.end_preamble(self.expander.macros)

    def set_style(self, _: Token) -> None:
        self.style = joined(self.ahead.argument())

    def declare(self, token: Token) -> None:
        self.ahead.accept("*")
        options = self.ahead.optional() or []
        name = joined(self.ahead.argument()).rstrip("*")
        options += self.ahead.optional() or []
        if token.text == r"\declaretheorem":
            named = re.search(r"\b(?:name|title|heading)\s*=\s*\{?([^,{}]*)", joined(options))
            printed = named[1].strip() if named else name.capitalize()
        else:
            printed = _plain(self.ahead.argument()) or name.capitalize()
        kind = _kind_named(printed) or _kind_named(name)
        self.declared[name] = kind or ("theorem" if self.style == "plain" else "aside"), printed

    def enter(self, environment: str, part: Part) -> None:
        self.body.end()
        self.require_room(part)
        self.part.children.append(part)
        self.open.append((environment, part))

    def require_room(self, part: Part) -> None:
        if len(self.open) > MAX_DEPTH:
            raise InputError(f"environments are nested more than {MAX_DEPTH} deep", part.place)

    def leave(self, depth: int) -> None:
        if any(part is not self.open[depth - 1][1] for _, part in self.open[depth:]):
            self.body.end()
        del self.open[depth:]

    def begin(self, name: str, token: Token) -> None:
        current = self.part
        takes_arguments = token.text.startswith(r"\begin")
        kind, printed = self.declared.get(name) or (part_kinds().get(name.lower(), ""), name.capitalize())
        title = None
        if takes_arguments and (kind or _FRAME.fullmatch(name) or name.endswith("block")):
            self.ahead.optional("<", ">")
            title = self.ahead.optional()
            if not kind:
                title = self.ahead.argument() if self.ahead.peek() == "{" else None
                printed = "".join(_plain(title or []).split()[:1])
                kind = _kind_named(printed) if name.endswith("block") else ""
                kind = kind or "box" * bool(_CASE.search(_plain(title or [])))
        elif takes_arguments and _BOX.fullmatch(name):
            heading = re.search(r"title *= *\{?(\w+)", joined(self.ahead.optional() or []))
            kind, printed = (_kind_named(heading[1]), heading[1]) if heading else ("", "")
        kind = "section" if _FRAME.fullmatch(name) else "box" if name == BOX else kind
        self.unknowns.begin(name, is_known=bool(kind) or not takes_arguments)
        # The author's environment may only wrap another of its kind.
        wraps = self.open[-1][0] and kind == current.kind and not current.children
        if kind and not wraps:
            if kind in ("section", "theorem"):
                self.annotations.meet("a new frame" if kind == "section" else "a theorem")
            self.enter(name, Part(kind, token.place, printed, level=_FRAME_LEVEL))
        elif len(self.open) <= MAX_DEPTH:
            self.open.append((name, current))
            if _NO_PROSE.fullmatch(name) or self.open[-2][0] == "no prose":
                self.open.append(("no prose", current))
        if title and kind:
            self.title(title, token)

    def end(self, name: str, _: Token) -> None:
        depths = [depth for depth, (environment, _) in enumerate(self.open) if environment == name]
        self.text.end_word()
        self.unknowns.end(name)
        if depths:
            self.leave(depths[-1])

    def section(self, token: Token) -> None:
        title, level = self.ahead.main_argument(), _SECTIONS.index(token.text[1:]) + 1
        if level > _SECTIONS.index("paragraph") and _kind_named("".join(_plain(title).split()[:1])):
            # A heading such as "Proof" is found among the sentences.
            self.ahead.push([token._replace(text=PARAGRAPH), *title, token._replace(text=":")])
            return
        self.open_section(token, level, title)

    def question(self, token: Token) -> None:
        """The `exam` class starts each with this command."""
        self.ahead.optional()
        self.open_section(token, len(_SECTIONS), [])

    def open_section(self, token: Token, level: int, title: Sequence[Token]) -> None:
        self.annotations.meet("a new section")
        while not self.open[-1][0] and self.part.level >= level:
            self.leave(len(self.open) - 1)
        self.enter("", Part("section", token.place, level=level))
        self.title(title, token)

    def item(self, token: Token) -> None:
        if self.open[-1][0] == r"\item":
            self.leave(len(self.open) - 1)
        if self.in_prose:
            self.enter(r"\item", Part("item", token.place))
            self.title(self.ahead.optional() or [], token)

    def title(self, tokens: Sequence[Token], at: Token) -> None:
        """The tokens go through the expander, and their words to the open part's title."""
        part = self.part

        def deliver(sentence: Sentence) -> None:
            sentence.items = part.title.items

        if tokens:
            self.body.end()
            self.text = SentenceSplitter(deliver)
            self.ahead.push([*tokens, at._replace(text=_END_OF_TITLE)])

    def end_title(self, _: Token) -> None:
        self.text = self.body

    def note(self, token: Token) -> None:
        """A footnote or a caption is read apart from the sentence that it interrupts."""
        part = Part("note", token.place)
        text = self.ahead.main_argument()
        self.ahead.push([*made_at(token, "{"), *text, *made_at(token, "}", _END_OF_NOTE)])
        self.interrupted.append((self.text, self.body, len(self.open), part))
        self.require_room(part)
        self.open.append((token.text, part))
        self.text = self.body = SentenceSplitter(self.deliver)

    def end_note(self, _: Token) -> None:
        if not self.interrupted:
            return
        self.body.end()
        self.text, self.body, depth, note = self.interrupted.pop()
        del self.open[depth:]
        items = list(items_in(note))
        if any(isinstance(item, Display) for item in items):
            self.part.children.append(note)
        elif self.body.current and self.in_prose:
            self.body.current.footnoted += items

    def label(self, _: Token) -> None:
        label = joined(self.ahead.argument())
        if self.in_prose:
            self.part.labels.append(label)

    def reference(self, token: Token) -> None:
        for label in self.ahead.name().split(","):
            if self.in_prose:
                self.text.add(Reference(label.strip(), token))

    def citation(self, token: Token) -> None:
        if token.text != r"\link@":
            self.pass_over(token)
        if self.in_prose:
            self.text.add(Reference("", token))

    def pass_over(self, token: Token) -> None:
        self.ahead.accept("*")
        while self.ahead.optional() is not None:
            pass
        for _ in range(NOT_TEXT.get(token.text, 1)):
            self.ahead.argument()

    def end_of_proof(self, token: Token) -> None:
        if self.text is self.body:
            self.body.end()
            self.part.children.append(Part(END_OF_PROOF, token.place))
