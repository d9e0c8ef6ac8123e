"""A stream of tokens from which arguments are taken as TeX takes them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pacsym.errors import InputError
from pacsym.notes.sources.tokens import SPACE, Token, joined

END_OF_FILE = ""
_COMMAND = re.compile(r"\\[A-Za-z]")


def unclosed(token: Token) -> InputError:
    return InputError(f"this '{token.text}' is never closed", token.place)


class Stream:
    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.waiting = list(reversed(tokens))

    def __iter__(self) -> Iterator[Token]:
        """Takes the tokens one by one, up to the end of the file."""
        while self.waiting and self.waiting[-1].text != END_OF_FILE:
            yield self.waiting.pop()

    def push(self, tokens: Sequence[Token]) -> None:
        self.waiting.extend(reversed(tokens))

    def peek(self) -> str:
        """The text of the next token that is not a space."""
        for token in reversed(self.waiting):
            if token.text != SPACE:
                return token.text
        return END_OF_FILE

    def upcoming(self, count: int) -> str:
        """The text of the next tokens, spaces included."""
        return "".join([token.text for token in self.waiting[: -count - 1 : -1]])

    def accept(self, text: str) -> Token | None:
        """Take the next token that is not a space, if it is this one."""
        return self.single() if self.peek() == text else None

    def single(self) -> Token:
        """The next character or command that is not a space. `peek` must have shown that there is one."""
        while (token := self.waiting.pop()).text == SPACE:
            pass
        if len(token.text) > 1 and token.text.isalpha():
            self.waiting.append(token._replace(text=token.text[1:], offset=token.offset + 1))
            return token._replace(text=token.text[0])
        return token

    def argument(self) -> list[Token]:
        """One token or the inside of a pair of braces. Empty where the argument is missing."""
        if self.peek() in (END_OF_FILE, "}"):
            return []
        token = self.single()
        return self.until(token, ["}"]) if token.text == "{" else [token]

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        token = self.accept(opening)
        return self.until(token, [closing]) if token else None

    def main_argument(self) -> list[Token]:
        """The one that follows any star and any option."""
        self.accept("*")
        self.optional()
        return self.argument()

    def name(self) -> str:
        """The text of the argument that follows any star."""
        self.accept("*")
        return joined(self.argument())

    def rest(self) -> list[Token]:
        taken, self.waiting = self.waiting[::-1], []
        return taken

    def skip_spaces(self) -> None:
        while self.waiting and self.waiting[-1].text == SPACE:
            self.waiting.pop()

    def skip_file(self) -> None:
        list(self)

    def bracketed(self, opening: Token, closing: str) -> list[Token]:
        """All that comes before the bracket that matches `opening`."""
        taken: list[Token] = []
        depth, braces = 1, 0
        for token in self:
            braces += (token.text == "{") - (token.text == "}")
            if braces < 0:
                break
            if not braces and token.text in (opening.text, closing):
                depth += -1 if token.text == closing else 1
                if not depth:
                    return taken
            taken.append(token)
        raise unclosed(opening)

    def environment_body(self, begin: Token) -> list[Token]:
        """All that comes before the `\\end` of this `\\begin{name}`. The `\\end` is left."""
        name = begin.text.removeprefix(r"\begin")
        taken: list[Token] = []
        depth = 1
        for token in map(self.with_name, self):
            depth += (token.text == begin.text) - (token.text == rf"\end{name}")
            if not depth:
                self.waiting.append(token)
                return taken
            taken.append(token)
        raise unclosed(begin)

    def with_name(self, token: Token) -> Token:
        """`\\begin` or `\\end` as one token with the name that follows. Any other token stays as it is."""
        if token.text not in (r"\begin", r"\end"):
            return token
        return token._replace(text=f"{token.text}{{{joined(self.argument())}}}")

    def until(self, opening: Token, ending: Sequence[str]) -> list[Token]:
        """All that comes before these tokens, outside braces. The ending is taken too."""
        taken: list[Token] = []
        braces: list[Token] = []
        for token in self:
            if token.text == SPACE and SPACE in ending and taken and _COMMAND.match(taken[-1].text):
                continue  # TeX does not see a space after a command's name
            taken.append(token)
            may_end = not braces and token.text == ending[-1]
            if may_end and [t.text for t in taken[-len(ending) :]] == list(ending):
                return taken[: -len(ending)]
            if token.text == "{":
                braces.append(token)
            elif token.text == "}":
                if not braces:
                    break
                braces.pop()
        raise unclosed(braces[-1] if braces else opening)


def with_environments(tokens: Sequence[Token]) -> list[Token]:
    """With one token for each `\\begin{name}` and `\\end{name}`, as the expander leaves them."""
    stream = Stream(tokens)
    return [stream.with_name(token) for token in stream]
