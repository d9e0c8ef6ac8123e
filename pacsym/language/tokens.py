"""Cuts text into logical lines of tokens.

A word is a keyword only where one can stand, so `source`, `by` and `in` are still free as names.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NoReturn

from pacsym.language.limits import MAX_NAME_LENGTH, MAX_NESTING, MAX_TOKENS
from pacsym.language.messages import describe, error_at
from pacsym.language.tree import Token, make_token
from pacsym.terms.term import RELATIONS

LINE_KEYWORDS = {
    **dict.fromkeys(("theorem", "erratum", "cited", "checked", "axiom"), "BLOCK"),
    **dict.fromkeys(("source", "statement"), "PROSE"),
    **{word: word.upper() for word in "define use let assume have show calc run repair tag".split()},  # noqa: SIM905
}
_RESERVED = {
    **dict.fromkeys(("and", "or", "implies"), "OPERATOR"),
    **dict.fromkeys(("forall", "exists"), "QUANTIFIER"),
    "not": "NOT",
}
_AFTER_OPERAND = {"by": "BY", "in": "IN", "from": "FROM", "iff": "OPERATOR"}
_METHODS = {"induction": "INDUCTION", "cases": "CASES"}
OPERAND_ENDS = frozenset({"NAME", "NUMBER", "STRING", "CLOSE", "CLOSE_SQUARE", "LIBRARY_NAME"})
_SYMBOLS = {
    **dict.fromkeys(("*", "/", "^", "<", "<=", ">", ">=", "!="), "OPERATOR"),
    **{"+": "SIGN", "-": "SIGN", "=": "EQUALS", "(": "OPEN", ")": "CLOSE", ",": "COMMA"},
    **{":": "COLON", "..": "DOTS", "->": "ARROW", "|": "BAR", "[": "OPEN_SQUARE", "]": "CLOSE_SQUARE"},
}
_CLOSING = {"(": ")", "[": "]"}
_FIXED_TYPES = _RESERVED | _SYMBOLS
_MEMBERSHIP = {"∈": ("IN", "in"), "∉": ("OPERATOR", "not in")}
_TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys("\u2212\u2010\u2011\u2012\u2013", "-"),
        **dict.fromkeys("×·⋅∙∗", "*"),
        **dict.fromkeys("≤⩽≦", "<="),
        **dict.fromkeys("≥⩾≧", ">="),
        **{"≠": "!=", "÷": "/", "∕": "/", "→": "->", "∣": "|", "∞": "oo", "′": "'", "″": "''"},
        "\N{MICRO SIGN}": "\N{GREEK SMALL LETTER MU}",
    }
)
_MISTAKES = {
    "**": "write ^ for a power",
    "==": "write = for equality",
    "=<": "write <=",
    "=>": "write >= to compare, or 'implies'",
    ":=": "write =",
    "...": "write a range as 1..n, and a long sum as sum(body, i, 1, n)",
    "!": "write factorial(n) for n!, and 'not' for a negation",
    "%": "write a fraction such as 5/100; a comment starts with #",
    "//": "write floor(x/y); a comment starts with #",
    "\\": "this is not LaTeX: write x/y, sqrt(x) or <=",
    ";": "separate with commas, and start a new line for each keyword",
    ".": "write * for a product, transpose(A) for A.T, and no full stop at the end of a line",
    '"': 'the text has no closing " on this line',
    "'": 'a prime follows a name, and a text goes in "double quotes"',
    "√": "write sqrt(x)",
    "∇": "write grad(f, x)",
    "@": "write * for a product of matrices",
    **dict.fromkeys("⊤⊺", "write transpose(A), or dot(x, y) for an inner product"),
    **dict.fromkeys("⟨⟩", "write dot(x, y)"),
    **dict.fromkeys("‖∥", "write norm(x)"),
    **dict.fromkeys("⪯⪰≼≽", "write psd(B - A)"),
    **dict.fromkeys(("<>", "/=", "~=", "=/="), "write != for 'is not equal to'"),
    **dict.fromkeys(("&&", "&", "∧"), "write 'and'"),
    "∩": "write 'and' for events, and inter(A, B) for sets",
    "∪": "write 'or' for events, and union(A, B) for sets",
    **dict.fromkeys("⊂⊆", "write subset(A, B)"),
    "∅": "write empty(T), with the type of the members",
    **dict.fromkeys(("||", "∨"), "write 'or', or abs(x) or norm(x)"),
    **dict.fromkeys("¬~", "write 'not'"),
    **dict.fromkeys("⇒⟹", "write 'implies'"),
    "∀": "write 'forall i in 1..n: ...'",
    **dict.fromkeys("⇔⟺", "write 'iff'"),
    "∃": "write 'exists i in 1..n: ...'",
    "∑": "write sum(body, i, lo, hi)",
    "∏": "write prod(body, i, lo, hi)",
    "∫": "write integral(body, x, lo, hi)",
    **dict.fromkeys("⌊⌋", "write floor(x)"),
    **dict.fromkeys("⌈⌉", "write ceil(x)"),
    **dict.fromkeys("{}", "braces are not read; a set is singleton(x), or set(FORMULA, h, H)"),
    **dict.fromkeys("“”„«»", 'write straight quotes: "..."'),
    **dict.fromkeys("‘’`´ʼ", 'write a straight \' for a prime, and "..." for a text'),
}
_TOKEN = re.compile(
    r"""\s*+(?:
      (?P<LIBRARY_NAME> library\.[^\W\d]\w*'* )
    | (?P<NAME> [^\W\d][\w\u0300-\u036f]*(?:['′″][\w\u0300-\u036f]*)*+ | ∞ )
    | (?P<NUMBER> (?:[0-9]+(?:\.(?!\.)[0-9]*)? | \.[0-9]+) (?:[eE][-+\u2212\u2010-\u2013]?[0-9]+)? )
    | (?P<STRING> "(?:[^"\\]|\\.)*+" )
    | (?P<COMMENT> \#.* )
    | (?P<SYMBOL> \.\.\.? | =/= | \*\* | // | && | \|\| | =[=<>] | <> | [<>!:/~]= | -> | =\u0338 | . )
    )""",
    re.VERBOSE,
)
_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")


def logical_lines(text: str) -> Iterator[list[Token]]:
    """The tokens of each line, joined to those of the lines that continue it."""
    line = _Line()
    for row in _rows(text):
        if line.tokens and not line.goes_on_with(row):
            yield line.finish()
            line = _Line()
        if not line.tokens and row[0].type == "NAME":
            row[0].type = LINE_KEYWORDS.get(row[0], "NAME")
        line.extend(row)
    if line.tokens:
        yield line.finish()


def formula_tokens(text: str, before: Iterable[Token] = ()) -> list[Token]:
    """The tokens of a text that is one logical line, whatever its line breaks."""
    line = _Line()
    for row in chain([list(before)], _rows(text)):
        line.extend(row)
    return line.finish()


def is_name(text: str) -> bool:
    match = _TOKEN.fullmatch(text)
    return match is not None and match["NAME"] == text and text not in (*_RESERVED, "oo", "∞")


def _rows(text: str) -> Iterator[list[Token]]:
    """The tokens of each physical line that has any."""
    for number, row in enumerate(_LINE_END.split(text.removeprefix("\ufeff")), 1):
        if tokens := _row_tokens(row, number):
            yield tokens


def _row_tokens(row: str, line: int) -> list[Token]:
    tokens = []
    depth = 0
    is_ascii = row.isascii()
    is_long = len(row) > min(MAX_NAME_LENGTH, MAX_NESTING, MAX_TOKENS)  # a short row can break no limit
    for match in _TOKEN.finditer(row.rstrip()):
        kind = match.lastgroup or ""
        if kind == "COMMENT":
            break
        value = match[kind]
        end_column = match.end() + 1
        column = end_column - len(value)
        if is_long and len(value) > MAX_NAME_LENGTH and kind.endswith("NAME"):
            at = make_token(kind, "", line, column)
            raise error_at(at, f"a name has at most {MAX_NAME_LENGTH} characters")
        if not is_ascii and kind != "STRING" and not value.isascii():
            kind, value = _MEMBERSHIP.get(value) or (kind, _plain(value, kind, line, column))
        kind = _FIXED_TYPES.get(value, kind)
        token = make_token(kind, value, line, column, end_column)
        if kind == "SYMBOL":
            _refuse_symbol(token)
        tokens.append(token)
        if is_long:  # refuse before the rest of a huge line is cut up
            depth += kind.startswith("OPEN") - kind.startswith("CLOSE")
            if depth > MAX_NESTING:
                _refuse_nesting(token)
            if len(tokens) > MAX_TOKENS:
                _refuse_length(tokens[0])
    return tokens


def _plain(value: str, kind: str, line: int, column: int) -> str:
    """One spelling for text that is typed in several ways."""
    for offset, character in enumerate(value):
        form = unicodedata.decomposition(character)
        if form.startswith("<super>"):
            hint = "write a power with ^, as in x^2"
        elif form.startswith("<fraction>"):
            hint = "write a fraction with /, as in (1/2)"
        elif kind != "NAME" or character.isascii() or character in "∞′″":
            continue
        elif character in _MISTAKES:
            hint = _MISTAKES[character]
        elif ("x" + character).isidentifier() or (offset and form.startswith("<sub>")):
            continue
        else:
            hint = "a name is made of letters, digits, _ and '"
        at = make_token(kind, character, line, column + offset)
        raise error_at(at, f"cannot read '{character}'", hint)
    return unicodedata.normalize("NFC", value).translate(_TYPOGRAPHY)


def _refuse_symbol(token: Token) -> NoReturn:
    if token in _MISTAKES:
        raise error_at(token, f"cannot read '{token}'", _MISTAKES[token])
    shown = f"'{token}' ({describe(token[0])})" if token.isprintable() else describe(token[0])
    raise error_at(token, f"cannot read the character {shown}", "delete it, or type it again")


def _refuse_nesting(token: Token) -> None:
    raise error_at(token, f"brackets are nested more than {MAX_NESTING} deep", "name a part with 'define'")


def _refuse_length(first: Token) -> None:
    raise error_at(first, f"this line has more than {MAX_TOKENS:,} symbols", "split it into several steps")


class _Line:
    """A logical line, while it is being read."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.open: list[Token] = []
        self.in_hints = False

    def goes_on_with(self, row: list[Token]) -> bool:
        first, last = row[0], self.tokens[-1]
        if self.open or last.type not in OPERAND_ENDS:
            # A keyword and then an operand is no part of a formula: something was left unfinished.
            operand_next = len(row) > 1 and row[1].type in ("NAME", "NUMBER", "STRING", "QUANTIFIER", "NOT")
            return not (first in LINE_KEYWORDS and operand_next and row[1] not in _AFTER_OPERAND)
        if first.type == "STRING":
            return last.type == "STRING"
        return first.type in ("OPERATOR", "SIGN", "EQUALS") or first in ("by", "from", "iff")

    def extend(self, row: list[Token]) -> None:
        previous = self.tokens[-1].type if self.tokens else ""
        if self.in_hints and not self.open and previous in OPERAND_ENDS and row[0] in RELATIONS:
            row[0].type = "LINK"  # the next link of a calc, not more of `by cases x < 1`
            self.in_hints = False
        for token in row:
            if token.type == "NAME":
                if previous == "NOT" and token == "in" and self._not_follows_an_operand():
                    start = self.tokens.pop()
                    token = make_token(*_MEMBERSHIP["∉"], start.line, start.column, token.end_column)
                elif previous in OPERAND_ENDS and token in _AFTER_OPERAND:
                    token.type = _AFTER_OPERAND[token]
                    self.in_hints |= token == "by"
                elif self.in_hints and not self.open and previous in ("BY", "COMMA"):
                    token.type = _METHODS.get(token, "NAME")
            elif token in _CLOSING:
                self.open.append(token)
                if len(self.open) > MAX_NESTING:
                    _refuse_nesting(token)
            elif token.type in ("CLOSE", "CLOSE_SQUARE"):
                self._close(token)
            previous = token.type
            self.tokens.append(token)
        if len(self.tokens) > MAX_TOKENS:
            _refuse_length(self.tokens[0])

    def _close(self, token: Token) -> None:
        if not self.open:
            hint = f"remove it, or add a '{'(' if token == ')' else '['}' before it"
            raise error_at(token, f"this '{token}' closes nothing", hint)
        if _CLOSING[opened := self.open.pop()] != token:
            raise error_at(token, f"this '{token}' closes a '{opened}'", f"write '{_CLOSING[opened]}'")

    def _not_follows_an_operand(self) -> bool:
        """Elsewhere, `not in > 0` speaks of a variable named `in`."""
        return len(self.tokens) > 1 and self.tokens[-2].type in OPERAND_ENDS

    def finish(self) -> list[Token]:
        if self.open:
            last = self.open[-1]
            raise error_at(last, f"this '{last}' is never closed", f"add a '{_CLOSING[last]}'")
        return self.tokens
