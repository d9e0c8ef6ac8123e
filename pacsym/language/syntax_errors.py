"""What to say when tokens do not follow the grammar."""

from __future__ import annotations

from collections.abc import Collection

from pacsym.errors import InputError
from pacsym.language.messages import DECIMAL_COMMA, did_you_mean, error_at
from pacsym.language.tokens import LINE_KEYWORDS, OPERAND_ENDS
from pacsym.language.tree import Token, between_digits, touches
from pacsym.notation.spellings import FUNCTIONS

_FORMS = {
    "BLOCK": "write '{} NAME', with a name of letters, digits and _, and the rest on the next lines",
    "USE": "write 'use \"PATH\"'",
    "PROSE": "write '{} \"...\"'",
    "DEFINE": "write 'define g(x, n : int) = ...'",
    "LET": "write 'let x, y : real' or 'let f : int -> real', one type to a line",
    "ASSUME": "write 'assume A, B' or 'assume A from NAME'",
    "HAVE": "write 'have NAME: FORMULA by HINT, ...', where the hints may be left out",
    "SHOW": "write 'show FORMULA by HINT, ...', where the hints may be left out",
    "CALC": "write one link to a line, as '<= b by HINT, ...', where the hints may be left out",
    "TAG": "write 'tag auto', or 'tag auto(Pr)' to say which function calls the lemma up",
    "RUN": "write 'run CHECK'",
    "REPAIR": "write 'repair NAME, ...'",
}
_QUANTIFIER_FORMS = "write 'forall i in 1..n: FORMULA', 'forall h in H: ...' or 'forall x : real, FORMULA'"


def explain(tokens: list[Token], position: int, expected: Collection[str], start: str) -> InputError:
    """Of NAME, NUMBER and OPERATOR, `expected` must hold each that could have stood at the position."""
    form = _FORMS.get("LET" if start == "declaration" else tokens[0].type, "").format(tokens[0])
    if any(token.type == "QUANTIFIER" for token in tokens[: position + 1]):
        form = _QUANTIFIER_FORMS
    if position == len(tokens):
        last = tokens[-1]
        hint = f"add what follows '{last}'" if "NUMBER" in expected else form
        return error_at(last, f"something is missing after '{_short(last)}'", hint)
    token = tokens[position]
    if position == 0 and start == "line":
        hint = did_you_mean(token, LINE_KEYWORDS.keys() - {"axiom"})
        hint = hint or "start it with a keyword such as theorem, let, assume, calc or show"
        return error_at(token, f"a line cannot start with '{_short(token)}'", hint)
    if token.type == "BAR":
        return error_at(
            token, "cannot read '|' here", "write abs(x) for |x|; a bar stands only in Pr(A | B) and E(X | Y)"
        )
    if token.type == "OPEN_SQUARE" and "OPERATOR" in expected:
        return error_at(token, "unexpected '['", "write A[i, j] for an entry of a matrix")
    is_inside = 0 < position < len(tokens) - 1
    if token.type == "COMMA" and is_inside and between_digits(*tokens[position - 1 : position + 2]):
        return error_at(token, "unexpected ','", DECIMAL_COMMA)
    before = tokens[position - 1]
    side_by_side = position and before.type in OPERAND_ENDS and token.type in ("NAME", "NUMBER", "OPEN")
    if side_by_side and "OPERATOR" in expected and token.line == before.line:
        return error_at(token, f"an operator is missing before '{_short(token)}'", _product(before, token))
    if token.type in ("OPERATOR", "NOT", "QUANTIFIER") and token.isalpha() and "NAME" in expected:
        return error_at(token, f"unexpected '{token}'", f"'{token}' is a reserved word, not a name")
    if "NUMBER" in expected:
        form = "a number, a name or '(' should come here"
    elif token.type == "COMMA" and (start == "expression" or tokens[0].type in ("SHOW", "HAVE")):
        form = "join formulas with 'and'"
    return error_at(token, f"unexpected '{_short(token)}'", form or "a formula looks like 0 <= x^2")


def _product(left: Token, right: Token) -> str:
    if left in FUNCTIONS and len(left) > 1:
        return f"write {left}({_short(right)})"
    if left.type == right.type == "NUMBER" and not touches(left, right):
        return "write a number with no spaces in it, and * for a product"
    return f"write {_short(left)}*{_short(right)}{'...)' if right == '(' else ''}"


def _short(token: Token) -> str:
    return token if len(token) <= 40 else token[:37] + "..."
