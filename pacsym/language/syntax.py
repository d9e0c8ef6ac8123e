"""The grammar, and what to say when tokens do not follow it."""

from __future__ import annotations

from functools import cache

from lark import Lark, Token, Tree, UnexpectedToken

from pacsym.errors import InputError
from pacsym.language.messages import DECIMAL_COMMA, did_you_mean, error_at
from pacsym.language.tokens import LINE_KEYWORDS, OPERAND_ENDS, between_digits, touches
from pacsym.notation.spellings import FUNCTIONS

Node = Tree[Token]
Item = Node | Token

# An expression is a flat row of operands and operators, which expressions.py groups by precedence.
# So a long sum makes no deep tree, and the tables are small enough to build at each start.
_GRAMMAR = """
line: BLOCK NAME
    | USE STRING
    | PROSE STRING+
    | DEFINE NAME parameters EQUALS expression
    | LET declaration
    | ASSUME expressions
    | ASSUME expressions _FROM results
    | HAVE NAME _COLON justified
    | SHOW justified
    | CALC justified (LINK justified)*
    | RUN names
    | REPAIR results
    | TAG tag (COMMA tag)*

declaration: names _COLON names
           | names _COLON names _ARROW NAME
parameters: | OPEN _parameters _CLOSE
_parameters: parameter | _parameters COMMA parameter
parameter: NAME | NAME _COLON NAME
names: NAME (COMMA NAME)*
tag: NAME | NAME OPEN NAME _CLOSE
results: _result (COMMA _result)*
_result: NAME | LIBRARY_NAME

justified: expression | expression _BY hint (COMMA hint)*
hint: _result | _result OPEN value (COMMA value)* _CLOSE | INDUCTION NAME | CASES expression
value: NAME EQUALS expression | NAME EQUALS expression _ARROW expression

expressions: expression (COMMA expression)*
expression: _row
_row: _operand | _row OPERATOR _operand | _row SIGN _operand | _row EQUALS _operand
_operand: NAME | NUMBER | call | group | SIGN _operand | NOT _operand | quantifier _operand
call: NAME OPEN expressions _CLOSE
    | NAME OPEN expressions _BAR expression _CLOSE -> conditional
group: OPEN expressions _CLOSE
quantifier: QUANTIFIER names _IN expression _DOTS expression _COLON
          | QUANTIFIER names _COLON NAME COMMA

%declare BLOCK USE PROSE DEFINE LET ASSUME HAVE SHOW CALC RUN REPAIR TAG INDUCTION CASES QUANTIFIER NOT
%declare NAME LIBRARY_NAME NUMBER STRING OPERATOR SIGN EQUALS LINK OPEN COMMA
%declare _CLOSE _COLON _DOTS _ARROW _BAR _BY _IN _FROM
"""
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
_QUANTIFIER_FORMS = "write 'forall i in 1..n: FORMULA' or 'forall x : real, FORMULA'"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", start=["line", "expression", "declaration"])


def parse(tokens: list[Token], start: str) -> Node:
    """The tree of a `line`, an `expression` or a `declaration`. There must be a token."""
    parser = _parser().parse_interactive(start=start)
    fed = 0
    try:
        for token in tokens:
            parser.feed_token(token)
            fed += 1
        tree: Node = parser.feed_eof(tokens[-1])  # type: ignore[no-untyped-call]
    except UnexpectedToken as error:
        raise _explain(tokens, fed, error.expected, start) from None
    return tree


def nodes(tree: Node) -> list[Node]:
    return [child for child in tree.children if isinstance(child, Tree)]


def words(tree: Node) -> list[Token]:
    """The tokens of a list of names."""
    return [child for child in tree.children if isinstance(child, Token) and child.type != "COMMA"]


def first_token(item: Item) -> Token:
    while isinstance(item, Tree):
        item = item.children[0]
    return item


def sole_name(expression: Node) -> Token | None:
    first, *more = expression.children
    return first if not more and isinstance(first, Token) and first.type == "NAME" else None


def decimal_comma(listed: Node) -> Token | None:
    """The first comma of the list that touches a digit on each side."""
    expressions = nodes(listed)
    for before, comma, after in zip(expressions, listed.children[1::2], expressions[1:], strict=False):
        last = before.children[-1]
        if isinstance(last, Token) and between_digits(last, first_token(comma), first_token(after)):
            return first_token(comma)
    return None


def _explain(tokens: list[Token], position: int, expected: set[str], start: str) -> InputError:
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
    if token.type == "_BAR":
        return error_at(token, "cannot read '|' here", "write abs(x) for |x|; a bar stands only in Pr(A | B)")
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
