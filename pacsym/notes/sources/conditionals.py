"""TeX's conditionals. Where only TeX could decide one, both branches are read."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from pacsym.notes.sources.macros import OPAQUE, Macro, alias
from pacsym.notes.sources.stream import END_OF_FILE
from pacsym.notes.sources.tokens import PARAGRAPH, SPACE, Token, joined, made_at

if TYPE_CHECKING:
    from pacsym.notes.sources.expansion import MacroExpander

_SWITCHES = {True: alias(r"\iftrue"), False: alias(r"\iffalse")}
_VALUES = {tuple(switch.meaning): value for value, switch in _SWITCHES.items()}
_PRIMITIVE = re.compile(
    r"\\if(|true|false|[mhv]mode|x|cat|num|dim|odd|case|defined|csname|pdf|(pdf|[xX]e|[lL]ua)[tT]e[xX])"
)
# The tests of `etoolbox` and its like take their branches as arguments.
_WITHOUT_FI = re.compile(r"\\if(f$|then|def|undef|cs|str|blank|num|dim|bool|toggle|inlist|empty)")
_NUMBER = r" ?(-?\d{1,9}) ?"
_UNDEFINED = (r"\undefined", r"\@undefined")
_UNDECIDED = r"\ifcat"  # no rule here decides it, so it stands for any test that has no answer
_COMMAND = re.compile(r"(\\[A-Za-z@]+) *")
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
    return _VALUES.get(tuple(macro.meaning)) if macro else None


class Conditionals:
    """A switch is a macro for `\\iftrue` or `\\iffalse`, or is opaque if its value is not known."""

    def __init__(self, expander: MacroExpander) -> None:
        self._expander, self._stream = expander, expander.stream
        self.open: list[bool] = []  # for each open \if, whether it was decided
        self._declared: set[str] = set()
        self.unsure: set[str] = set()  # the macros that were defined under an undecided condition
        self.commands: dict[str, Callable[[Token], Token | None]] = {
            r"\newif": lambda token: self._declare(joined(self._stream.argument()), token),
            r"\iftrue": lambda _: self._decide(True),
            r"\iffalse": lambda _: self._decide(False),
            r"\ifmmode": lambda _: self._decide(expander.in_math),
            **dict.fromkeys((r"\ifnum", r"\ifodd", r"\ifcase"), self._test_number),
            **dict.fromkeys((r"\ifdefined", r"\ifx"), self._test_meaning),
            r"\if": self._test_characters,
            r"\unless": self._unless,
            **dict.fromkeys((r"\else", r"\or"), self._else),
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
        return not macro and not _WITHOUT_FI.match(text) and self._stream.peek() not in ("{", "[")

    def open_undecided(self, token: Token) -> Token:
        self.open.append(False)
        return token

    def choose(self, token: Token, value: bool | None, first: list[Token], second: list[Token]) -> None:
        """The braces of `\\ifthenelse` are no group: a macro defined in a branch outlives it."""
        if value is not None:
            self._stream.push(first if value else second)
        elif self._expander.in_math:
            self._stream.push([token._replace(text=token.text + "@")])
        else:
            opening, middle, closing = made_at(token, _UNDECIDED, r"\else", r"\fi")
            self._stream.push([opening, *first, middle, *second, closing])

    def _decide(self, value: bool) -> None:
        if value or self._skip_branch(r"\else") == r"\else":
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
        if value is not None:
            self._stream.single()
            self._decide(not value)
        elif self.opens(text):
            self._stream.push([self._stream.single()._replace(text=_UNDECIDED)])

    def _test_number(self, token: Token) -> Token | None:
        """Decided on numbers that are written out, or macros for them."""
        pattern = rf"{_NUMBER}([<=>]){_NUMBER}" if token.text == r"\ifnum" else _NUMBER
        waiting, ahead = self._stream.waiting, ""
        for length, following in enumerate(waiting[:-25:-1]):
            if (test := re.fullmatch(pattern, ahead)) and (ahead[-1] == " " or self._ends_number(following)):
                del waiting[-length:]
                if token.text == r"\ifcase":
                    self._choose_case(int(test[1]))
                elif token.text == r"\ifodd":
                    self._decide(int(test[1]) % 2 == 1)
                else:
                    self._decide(_COMPARISONS[test[2]](int(test[1]), int(test[3])))
                return None
            # TeX does not see a space after a command's name.
            if following.text != SPACE or not (length and waiting[-length].text[0] == "\\"):
                ahead += self._spelt(following)
        return self.open_undecided(token)

    def _spelt(self, token: Token) -> str:
        macro = self._expander.macros.get(token.text)
        if not macro:
            return token.text
        is_unsure = macro.parameters or not macro.body or token.text in self.unsure
        return "\\?" if is_unsure else "".join(map(str, macro.meaning))

    def _ends_number(self, token: Token) -> bool:
        start = self._spelt(token)
        is_plain = token.text not in self._expander.macros or not start.startswith("\\")
        return token.text == r"\relax" or (is_plain and not start[:1].isdigit() and token.text != SPACE)

    def _choose_case(self, number: int) -> None:
        ending = r"\or"
        while number and ending == r"\or":
            ending, number = self._skip_branch(r"\else", r"\or"), number - 1
        self.open += [True] * (ending in (r"\or", r"\else"))

    def _test_meaning(self, token: Token) -> Token | None:
        """A command that the notes do not define may come from a package, or from the command line."""
        operands = [
            self._stream.single().text
            for _ in range(1 + (token.text == r"\ifx"))
            if self._stream.peek() not in ("{", "}", END_OF_FILE)
        ]
        known = [macro for name in operands if (macro := self._sure_meaning(name))]
        if known and (token.text == r"\ifdefined" or any(name in _UNDEFINED for name in operands)):
            self._decide(token.text == r"\ifdefined")
        elif len(known) == 2 and known[0].meaning != known[1].meaning:
            self._decide(False)
        else:
            return self.open_undecided(token)
        return None

    def _sure_meaning(self, name: str) -> Macro | None:
        macro = self._expander.macros.get(name)
        is_copy = macro and any(isinstance(part, Token) and part.frozen for part in macro.body)
        return None if not macro or macro.opaque or is_copy or name in self.unsure else macro

    def _test_characters(self, token: Token) -> Token | None:
        """`\\if0 ... \\fi` is a way to comment text out."""
        self._stream.skip_spaces()
        ahead = "".join(map(self._spelt, self._stream.waiting[:-3:-1]))
        if len(ahead) < 2 or not ahead[0].isalnum() or (ahead[1] == "\\" and not ahead.endswith(PARAGRAPH)):
            return self.open_undecided(token)
        if ahead[0] == ahead[1]:
            for _ in range(2):
                self._stream.single()
        self._decide(ahead[0] == ahead[1])
        return None

    def _skip_branch(self, *endings: str) -> str:
        depth, previous = 0, ""
        for text in (token.text for token in self._stream):
            if depth == 0 and text in (*endings, r"\fi"):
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
            switches = {"true": _SWITCHES[True], "false": _SWITCHES[False]}
            self._expander.set_macro(name, switches.get(value, OPAQUE))
        elif verb == "new" or name not in self._declared:
            self._declare(name, token)

    def _test(self, token: Token) -> None:
        test = joined(self._stream.argument())
        first, second = self._stream.argument(), self._stream.argument()
        name, negated = "", False
        if command := _FLAG_COMMAND.fullmatch(token.text):
            name, negated = _FLAGS[command[2]] + test, command[1] == "not"
        elif boolean := re.fullmatch(r"(\\not|\\NOT)? *\\boolean *\{([^{}]*)\}", test):
            name, negated = _FLAGS["boolean"] + boolean[2], bool(boolean[1])
        value = _value(self._expander.macros.get(name) or alias(name))
        if equal := re.fullmatch(r"(\\not|\\NOT)? *\\equal *\{([^{}]*)\} *\{([^{}]*)\}", test):
            left, right = (
                _COMMAND.sub(lambda c: self._spelt(token._replace(text=c[1])), equal[n]) for n in (2, 3)
            )
            value, negated = None if "\\" in left + right else left == right, bool(equal[1])
        self.choose(token, value if value is None else value != negated, first, second)

    def _option(self, token: Token) -> None:
        """The code of a package's option may or may not be run."""
        self._stream.argument()
        self.choose(token, None, self._stream.argument(), [])
