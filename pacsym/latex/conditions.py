"""TeX's conditionals. Where only TeX could decide one, both branches are read."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from pacsym.latex.macros import OPAQUE, Macro, alias
from pacsym.latex.stream import END_OF_FILE
from pacsym.latex.tokens import Token, joined, made_at

if TYPE_CHECKING:
    from pacsym.latex.expansion import Expander

_SWITCHES = {True: alias(r"\iftrue"), False: alias(r"\iffalse")}
_PRIMITIVE = re.compile(
    r"\\if(|true|false|[mhv]mode|x|cat|num|dim|odd|case|defined|csname|pdf|(pdf|[xX]e|[lL]ua)[tT]e[xX])"
)
# The tests of `etoolbox` and its like take their branches as arguments.
_WITHOUT_FI = re.compile(r"\\if(f$|then|def|undef|cs|str|blank|num|dim|bool|toggle|inlist|empty)")
_OPERANDS = {r"\ifdefined": 1, r"\ifx": 2}
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
# How the name of a boolean or a toggle of `etoolbox` and `ifthen` becomes that of its switch.
_FLAGS = {"bool": r"\if", "boolean": r"\if", "toggle": r"\iftoggle@"}
_FLAG_COMMAND = re.compile(r"\\(new|provide|set|if|not|)(boolean|bool|toggle)(true|false|)")
_SETTERS = """newbool providebool setbool booltrue boolfalse newboolean provideboolean setboolean
    newtoggle providetoggle settoggle toggletrue togglefalse"""
_TWO_BRANCHES = """ifthenelse ifbool notbool iftoggle nottoggle ifdef ifundef ifcsdef ifcsundef @ifundefined
    @ifpackageloaded @ifclassloaded"""


def is_switch(macro: Macro | None) -> bool:
    return _value(macro) is not None


def _value(macro: Macro | None) -> bool | None:
    return next(
        (value for value, switch in _SWITCHES.items() if macro and macro.meaning == switch.meaning), None
    )


class Conditions:
    """A switch is a macro for `\\iftrue` or `\\iffalse`, or is opaque if its value is not known."""

    def __init__(self, expander: Expander) -> None:
        self._expander, self._stream = expander, expander.stream
        self.open: list[bool] = []  # for each open \if, whether it was decided
        self._declared: set[str] = set()
        self.commands: dict[str, Callable[[Token], Token | None]] = {
            r"\newif": lambda token: self._declare(joined(self._stream.argument()), token),
            r"\iftrue": lambda _: self._decide(True),
            r"\iffalse": lambda _: self._decide(False),
            r"\ifmmode": lambda _: self._decide(expander.in_math),
            r"\ifnum": self._compare,
            r"\unless": self._unless,
            r"\else": self._else,
            r"\fi": lambda token: None if self.open and self.open.pop() else token,
            r"\DeclareOption": self._option,
            **{"\\" + name: self._set_flag for name in _SETTERS.split()},
            **{"\\" + name: self._test for name in _TWO_BRANCHES.split()},
        }

    @property
    def undecided(self) -> bool:
        return not all(self.open)

    def opens(self, text: str) -> bool:
        """Whether this command, just taken from the stream, is one that a `\\fi` closes."""
        if not text.startswith(r"\if"):
            return False
        macro = self._expander.macros.get(text)
        if _PRIMITIVE.fullmatch(text) or text in self._declared or is_switch(macro):
            return True
        # Packages have switches of their own.
        return not macro and not _WITHOUT_FI.match(text) and self._stream.peek() != "{"

    def open_undecided(self, token: Token) -> Token:
        for _ in range(_OPERANDS.get(token.text, 0)):
            if self._stream.peek() not in ("{", "}", END_OF_FILE):
                self._stream.single()
        self.open.append(False)
        return token

    def choose(
        self, token: Token, value: bool | None, first: Sequence[Token], second: Sequence[Token]
    ) -> None:
        """The braces of `\\ifthenelse` are no group: a macro defined in a branch outlives it."""
        if value is not None:
            self._stream.push(first if value else second)
        elif self._expander.in_math:
            self._stream.push([token._replace(text=token.text + "@")])
        else:
            opening, middle, closing = made_at(token, r"\if", r"\else", r"\fi")
            self._stream.push([opening, *first, middle, *second, closing])

    def _decide(self, value: bool) -> None:
        if value or self._skip_branch() == r"\else":
            self.open.append(True)

    def _else(self, token: Token) -> Token | None:
        if not (self.open and self.open[-1]):
            return token
        self.open.pop()
        self._skip_branch()
        return None

    def _unless(self, token: Token) -> None:
        text = self._stream.peek()
        value = _value(self._expander.macros.get(text) or alias(text))
        if text == r"\ifmmode":
            value = self._expander.in_math
        if text == r"\ifnum":
            self.open_undecided(self._stream.single())
        elif value is not None:
            self._stream.single()
            self._decide(not value)

    def _compare(self, token: Token) -> Token | None:
        """`\\ifnum` is decided between two digits, or macros for them."""
        waiting = self._stream.waiting
        ahead = ""
        for length, following in enumerate(waiting[:-9:-1]):
            if (test := re.fullmatch(r" ?(\d) ?([<=>]) ?(\d)", ahead)) and self._ends_number(following):
                del waiting[-length:]
                self._decide(_COMPARISONS[test[2]](test[1], test[3]))
                return None
            macro = self._expander.macros.get(following.text)
            ahead += "".join(map(str, macro.meaning)) or "?" if macro else following.text
        return self.open_undecided(token)

    def _ends_number(self, token: Token) -> bool:
        return not token.text.isdigit() and (
            token.text == r"\relax" or token.text not in self._expander.macros
        )

    def _skip_branch(self) -> str:
        depth, waiting, previous = 0, self._stream.waiting, ""
        while waiting and waiting[-1].text != END_OF_FILE:
            text = waiting.pop().text
            if depth == 0 and text in (r"\else", r"\fi"):
                return text
            depth += (previous not in (r"\newif", r"\let") and self.opens(text)) - (text == r"\fi")
            previous = text.strip() or previous
        return END_OF_FILE

    def _declare(self, name: str, token: Token) -> None:
        self._declared.add(name)
        self._expander.effective.add(name)
        self._expander.set_macro(name, _SWITCHES[False], everywhere=True)
        for value in ("true", "false"):
            setter = Macro((), tuple(made_at(token, r"\let", name, rf"\if{value}")))
            self._expander.set_macro(f"\\{name[3:]}{value}", setter, everywhere=True)

    def _set_flag(self, token: Token) -> None:
        command = _FLAG_COMMAND.fullmatch(token.text)
        assert command
        verb, kind, value = command.groups()
        name = _FLAGS[kind] + joined(self._stream.argument())
        if verb == "set":
            value = self._expander.expanded_text(self._stream.argument()).lower()
        if verb in ("set", ""):
            self._expander.set_macro(
                name, _SWITCHES[value == "true"] if value in ("true", "false") else OPAQUE
            )
        elif verb == "new" or name not in self._declared:
            self._declare(name, token)

    def _test(self, token: Token) -> None:
        test, first, second = (
            joined(self._stream.argument()),
            self._stream.argument(),
            self._stream.argument(),
        )
        name, negated = "", False
        if command := _FLAG_COMMAND.fullmatch(token.text):
            name, negated = _FLAGS[command[2]] + test, command[1] == "not"
        elif boolean := re.fullmatch(r"(\\not|\\NOT)? *\\boolean *\{([^{}]*)\}", test):
            name, negated = _FLAGS["boolean"] + boolean[2], bool(boolean[1])
        value = _value(self._expander.macros.get(name) or alias(name))
        self.choose(token, value if value is None else value != negated, first, second)

    def _option(self, token: Token) -> None:
        """The code of a package's option may or may not be run."""
        self._stream.argument()
        self.choose(token, None, self._stream.argument(), [])
