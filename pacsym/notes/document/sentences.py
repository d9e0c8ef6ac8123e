"""Cuts running text into words and sentences."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from dataclasses import replace

from pacsym.notes.document.parts import Inline, Item, Sentence, Word
from pacsym.notes.phrases import abbreviations
from pacsym.notes.sources.math_mode import Display, expand_formula
from pacsym.notes.sources.text import ACCENTS
from pacsym.notes.sources.tokens import SPACE, Token, joined
from pacsym.notes.sources.vocabulary import BINARY, LINKS, TIMES, standard
from pacsym.notes.syntax.layout import read_nodes

MAX_INLINE_TOKENS = 2_000
MAX_SENTENCE_ITEMS = 400
_MARKS = frozenset(",;:()?")
_LEFT_OPEN = TIMES - {"*"} | {"+"}
_UNSEEN = frozenset({SPACE, r"\\", "&", r"\quad", r"\qquad", r"\,", r"\;", r"\!", r"\:", "\\ ", "}", r"\par"})


def _closing_mark(tokens: tuple[Token, ...]) -> str:
    """The punctuation that ends a formula. The dot of `\\right.` is none."""
    seen = [t.text for t in tokens[-40:] if t.text not in _UNSEEN and not t.text.startswith(r"\end{")]
    return seen[-1] if seen and seen[-1] in (".", ",", ";", "?") and seen[-2:-1] != [r"\right"] else ""


def _goes_on(before: Display, display: Display) -> bool:
    """Whether a sign ties it to the display just before, as in `+ b^2`."""
    signs = [standard(t.text) for t in display.tokens if t.text not in _UNSEEN and t.text != "{"]
    if not signs or not before.tokens or not all(d.whole_file for d in display.directives):
        return False
    opens = signs[0] == r"\iff" or (signs[0] in BINARY and (signs[0] != "-" or LINKS.isdisjoint(signs)))
    return opens or _ends_open(before.tokens)


def _ends_open(tokens: tuple[Token, ...]) -> bool:
    last = next((t.text for t in reversed(tokens) if t.text not in _UNSEEN or t.text == "}"), "")
    return standard(last) in _LEFT_OPEN and joined(tokens).rstrip("+ ")[-1:] not in "^_"


class SentenceSplitter:
    """Hands each sentence to `deliver` when it starts, and fills it afterwards."""

    def __init__(self, deliver: Callable[[Sentence], None]) -> None:
        self._deliver = deliver
        self.current: Sentence | None = None
        self._letters: list[str] = []
        self._start: Token | None = None
        self._accent = ""
        self._full_stop = False  # it ends the sentence, unless a small letter follows
        self._new_paragraph = True
        self._may_be_title = False  # the last item was in the argument of an unknown command

    def character(self, token: Token) -> None:
        text, following = token.text, token.source.text[token.offset + 1 : token.offset + 2]
        if text in ACCENTS:
            self._accent = ACCENTS[text]
        elif text.isalnum() or unicodedata.combining(text[0]):
            self._start = self._start or token
            self._letters.append(text[0] + self._accent + text[1:])
            self._accent = ""
        elif text == "." and "".join(self._letters).isdigit() and following.isdigit():
            self._letters.append(text)
        elif text == r"\%":
            self.end_word()
            self.add(Word("percent", token))
        elif text not in ("{", "}"):
            self.end_word()
            self._mark(token)

    def _mark(self, token: Token) -> None:
        last = self.current.items[-1] if self.current and self.current.items else None
        if token.text in (".", "!"):
            word = last.text if isinstance(last, Word) else ""
            self._full_stop = not (word.isalpha() and (len(word) == 1 or word.lower() in abbreviations()))
        elif token.text in _MARKS and self.current:
            self._full_stop &= token.text == ")"
            self.current.items.append(Word(token.text, token))
            self._full_stop |= token.text == "?"

    def end_word(self) -> None:
        if self._start:
            text, start = unicodedata.normalize("NFC", "".join(self._letters)), self._start
            self._letters, self._start = [], None
            if text.replace(".", "", 1).isdecimal() and text.isascii():
                self.add(Inline(read_nodes(expand_formula([start._replace(text=c) for c in text])), start))
            else:
                self.add(Word(text, start))

    def inline(self, tokens: list[Token], start: Token) -> None:
        self.end_word()
        mark = _closing_mark(tuple(tokens))
        while mark and tokens and tokens[-1].text in _UNSEEN - {"}"}:
            tokens.pop()
        if mark and tokens[-1].text == mark:
            tokens.pop()
        if tokens and len(tokens) <= MAX_INLINE_TOKENS and (nodes := read_nodes(tokens, depth=1)):
            self.add(Inline(nodes, start, tuple(tokens)))
        if mark:
            self._mark(start._replace(text=mark))

    def display(self, display: Display) -> None:
        self.end_word()
        # A display goes with the words before it, even where a blank line sets it apart.
        self._new_paragraph &= self.current is None
        items = self.current.items if self.current and not self._full_stop else []
        at = len(items) - 1
        while at > 0 and isinstance(empty := items[at], Display) and not (empty.tokens or empty.unread):
            at -= 1
        if items and isinstance(last := items[at], Display) and _goes_on(last, display):
            rows = (*last.tokens, display.start._replace(text=r"\\"), *display.tokens)
            items[at] = replace(last, tokens=rows, labels=last.labels + display.labels)
            self.add(replace(display, tokens=(), labels=()))
        else:
            self.add(display)
        self._mark(display.start._replace(text=_closing_mark(display.tokens) or SPACE))

    def add(self, item: Item) -> None:
        items = self.current.items if self.current else []
        said = [other for other in items[-2:] if not (isinstance(other, Word) and other.text in (",", ";"))]
        last = said[-1] if said else None
        is_small = isinstance(item, Word) and item.text[0].islower()
        is_capital = isinstance(item, Word) and item.text[0].isupper()
        if isinstance(last, Display) or (self._may_be_title and not self._new_paragraph):
            ends = (self._full_stop and not is_small) or is_capital
        else:
            ends = self._new_paragraph or (self._full_stop and not (is_small and isinstance(last, Word)))
        if self.current is None or ends or len(items) >= MAX_SENTENCE_ITEMS:
            self.current = Sentence(opens_paragraph=self._new_paragraph)
            self._deliver(self.current)
        self.current.items.append(item)
        self._full_stop = self._new_paragraph = self._may_be_title = False

    def mark_hidden(self, may_be_title: bool) -> None:
        if self.current:
            self.current.may_be_hidden, self._may_be_title = True, may_be_title

    def paragraph(self) -> None:
        self.end_word()
        self._new_paragraph = True

    def end(self) -> None:
        self.paragraph()
        self.current = None
