"""Refuses terms that mean nothing, such as the sum of two relations or a binder with no variable."""

from __future__ import annotations

from functools import lru_cache

from pacsym.kernel.proof import require
from pacsym.terms.term import SORTS, Term

# The arguments of each core operator: n a number, f a formula, i an integer variable, x a real one.
_SIGNATURES = {
    **dict.fromkeys(("num", "var", "pi"), ""),
    **dict.fromkeys(("neg", "exp", "log", "sqrt", "abs", "floor", "factorial", "erf", "E", "has_mean"), "n"),
    **dict.fromkeys(("+", "-", "*", "/", "^", "min", "max", "binomial", "<", "<=", "=", "!="), "nn"),
    **dict.fromkeys(("not", "Pr", "indicator", "surely"), "f"),
    **dict.fromkeys(("sum", "prod", "maximum", "minimum", "argmin", "independent"), "innn"),
    **dict.fromkeys(("series", "tail_summable"), "inn"),
    **dict.fromkeys(("integral", "integrable", "iterate"), "xnnn"),
    **dict.fromkeys(("tail_integral", "tail_integrable", "tends"), "xnn"),
    **dict.fromkeys(("limit", "converges"), "xn"),
    "derivative": "xnnnn",
    "implies": "ff",
}
_VARIABLE_SORTS = {"i": "int", "x": "real"}


def _signature(term: Term) -> str | None:
    if term.op in ("and", "or"):
        return "f" * len(term.args)
    if term.op == "forall":
        return "if" if term.args[0].sort == "int" else "xf"
    return _SIGNATURES.get(term.op)


@lru_cache(maxsize=10_000)
def check_term(term: Term) -> None:
    require(not term.parameters, "an unknown function must be applied")
    require(term.sort in SORTS if term.op == "var" else not term.sort, "only a variable has a sort")
    args, signature = term.args, _signature(term)
    if term.op == "call":
        head, args = args[0], args[1:]
        require(head.op == "var" and head.sort in SORTS and bool(args), "only an unknown function is applied")
        signature = "n" * len(head.parameters)
    require(signature is not None and len(signature) == len(args), f"'{term.op}' cannot take these arguments")
    for kind, arg in zip(signature or "", args, strict=True):
        check_term(arg)
        require(arg.is_formula == (kind == "f"), f"'{term.op}' confuses a number and a formula")
        require(arg.sort == _VARIABLE_SORTS.get(kind, arg.sort), f"'{term.op}' binds the wrong kind of term")


def check_value(value: Term) -> None:
    """A term, or what may stand for an unknown function: the function itself, or a lambda."""
    if value.op == "lambda":
        for part in value.args:
            check_term(part)
    elif value.op != "var" or not value.parameters:
        check_term(value)
