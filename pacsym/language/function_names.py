"""The operator that a call of a function of numbers stands for, and what other languages call some."""

from __future__ import annotations

from pacsym.language.elaborator import count_of_arguments
from pacsym.language.messages import DECIMAL_COMMA, error_at
from pacsym.language.tree import Node, Token, decimal_comma, doubtful_comma, nodes
from pacsym.notation.spellings import FUNCTIONS, SPELLINGS, usage_of

OTHER_SPELLINGS = {
    **dict.fromkeys(("P", "Prob", "ℙ"), "Pr(A)"),
    **dict.fromkeys(("C", "choose", "comb", "binom"), "binomial(n, k)"),
    **{"𝔼": "E(X)", "lg": "log2(x)", "log10": "log(x, 10)", "pow": "x^y", "int": "integral(body, x, lo, hi)"},
    **{"tr": "trace(A)", "Tr": "trace(A)", "inv": "inverse(A)", "eye": "identity(d)", "inner": "dot(x, y)"},
}


def operator_called(name: Token, listed: Node) -> str:
    """The operator of a built-in function, if it has the right number of arguments."""
    op, arguments = FUNCTIONS[name], nodes(listed)
    wanted, hint = len(SPELLINGS[op].usage.split(", ")), f"put a space after it; {DECIMAL_COMMA}"
    if name == "log" and len(arguments) == 2:
        # `log(1,5)` is more likely log(1.5) than the log of 1 to the base 5.
        if decimal_comma(listed) and arguments[0].children[-1] in ("0", "1"):
            raise error_at(name, "this comma may be a decimal comma", hint)
        return "logb"
    if op in ("min", "max") and len(arguments) > 2:
        if doubtful_comma(listed):
            raise error_at(name, f"in this {op}, a comma between digits may be a decimal comma", hint)
    elif len(arguments) != wanted:
        count = {"log": "1 or 2 arguments", "min": "2 or more arguments", "max": "2 or more arguments"}
        cause = f"'{name}' takes {count.get(name) or count_of_arguments(wanted)}, not {len(arguments)}"
        raise error_at(name, cause, f"write {usage_of(name)}")
    return op
