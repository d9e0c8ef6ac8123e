"""How each operator with a name is written: in the .deriv language, in LaTeX and in SymPy."""

from __future__ import annotations

from typing import NamedTuple


class Spelling(NamedTuple):
    usage: str = "x"  # its arguments, in the order of the language
    latex: str = ""  # the command, if it is written as a named function
    sympy: str = ""  # the function that SymPy means as we do, wherever ours has a value
    word: str = ""  # its name in the language, if that is another operator's
    synonyms: tuple[str, ...] = ()  # other names that the language reads
    angular: bool = False  # it takes or gives an angle, which notes may measure in degrees


_OVER_INTEGERS, _OVER_REALS = "body, i, lo, hi", "body, x, lo, hi"

SPELLINGS = {
    "abs": Spelling(sympy="Abs"),
    "floor": Spelling(sympy="floor"),
    "ceil": Spelling(sympy="ceiling"),
    "min": Spelling("x, y", r"\min", "Min"),
    "max": Spelling("x, y", r"\max", "Max"),
    "sqrt": Spelling(),
    "exp": Spelling(latex=r"\exp", sympy="exp"),
    "log": Spelling(latex=r"\log", sympy="log", synonyms=("ln",)),
    "log2": Spelling(latex=r"\log_{2}"),
    "logb": Spelling("x, base", word="log"),
    "sinh": Spelling(latex=r"\sinh", sympy="sinh"),
    "cosh": Spelling(latex=r"\cosh", sympy="cosh"),
    "tanh": Spelling(latex=r"\tanh", sympy="tanh"),
    "sin": Spelling(latex=r"\sin", sympy="sin", angular=True),
    "cos": Spelling(latex=r"\cos", sympy="cos", angular=True),
    "tan": Spelling(latex=r"\tan", sympy="tan", angular=True),
    "arctan": Spelling(latex=r"\arctan", sympy="atan", synonyms=("atan",), angular=True),
    "erf": Spelling(latex=r"\operatorname{erf}", sympy="erf"),
    "erfc": Spelling(latex=r"\operatorname{erfc}", sympy="erfc"),
    "factorial": Spelling("n", sympy="factorial"),
    "binomial": Spelling("n, k", sympy="binomial"),
    "sum": Spelling(_OVER_INTEGERS),
    "series": Spelling("body, i, lo, oo", word="sum"),
    "summable": Spelling("body, i, lo, oo"),
    "tail_summable": Spelling("body, i, lo, oo", word="summable"),
    "prod": Spelling(_OVER_INTEGERS),
    "maximum": Spelling(_OVER_INTEGERS, synonyms=("sup",)),
    "minimum": Spelling(_OVER_INTEGERS, synonyms=("inf",)),
    "argmin": Spelling(_OVER_INTEGERS),
    "iterate": Spelling("g, k, x"),
    "derivative": Spelling("F, f, x, lo, hi"),
    "integral": Spelling(_OVER_REALS),
    "integrable": Spelling(_OVER_REALS),
    "tail_integral": Spelling("body, x, lo, oo", word="integral"),
    "tail_integrable": Spelling("body, x, lo, oo", word="integrable"),
    "limit": Spelling("body, x, oo"),
    "converges": Spelling("body, x, oo"),
    "tends": Spelling("body, x, oo, L"),
    "indicator": Spelling("A"),
    "surely": Spelling("A"),
    "Pr": Spelling("A"),
    "given": Spelling("A | B", word="Pr"),
    "E": Spelling("X"),
    "has_mean": Spelling("X"),
    "independent": Spelling(_OVER_INTEGERS),
}
# The operator that each name of the language stands for.
FUNCTIONS = {
    name: op for op, spelling in SPELLINGS.items() if not spelling.word for name in (op, *spelling.synonyms)
}
ANGULAR_OPERATORS = frozenset(op for op, spelling in SPELLINGS.items() if spelling.angular)


def word_for(op: str) -> str:
    """The name of an operator in the language."""
    return (op in SPELLINGS and SPELLINGS[op].word) or op


def usage_of(name: str) -> str:
    """How to call one of the `FUNCTIONS`, as in `binomial(n, k)`."""
    return f"{name}({SPELLINGS[FUNCTIONS[name]].usage})"
