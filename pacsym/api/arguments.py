"""What each public function does first: it checks the types of its arguments, and waits for its turn."""

from __future__ import annotations

import inspect
import numbers
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from pacsym.checker.thread_lock import in_turn
from pacsym.errors import InputError

_Parameters = ParamSpec("_Parameters")
_Returned = TypeVar("_Returned")
# It takes what to call an argument and its value, and gives the value to use.
_Check = Callable[[str, Any], Any]


def _kind(wanted: str, accepts: Callable[[Any], bool]) -> _Check:
    def check(name: str, value: Any) -> Any:
        if not accepts(value):
            found = "None" if value is None else f"of type {type(value).__name__}"
            raise InputError(f"{name} must be {wanted}, but it is {found}")
        return value

    return check


def _is_given(value: Any) -> bool:
    sympy = sys.modules.get("sympy")  # a caller who has not imported it has none of its expressions
    is_symbolic = sympy is not None and (
        isinstance(value, sympy.MatrixBase)
        or (isinstance(value, sympy.Basic) and not hasattr(value, "__iter__"))
    )
    return is_symbolic or isinstance(value, str | float | numbers.Rational)


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and isinstance(os.fspath(value), str)


def _is_number(value: Any, kind: Any) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _one_or_several(item: _Check) -> _Check:
    def check(name: str, value: Any) -> list[Any]:
        if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
            return [item(f"each item of {name}", one) for one in value]
        return [] if value is None else [item(name, value)]

    return check


def _dictionary(example: str, key: _Check, entry: _Check) -> _Check:
    whole = _kind(f"a dictionary such as {example}", lambda value: isinstance(value, Mapping))

    def check(name: str, value: Any) -> dict[Any, Any]:
        items = () if value is None else whole(name, value).items()
        return {key(f"each key of {name}", k): entry(f"{name}[{k!r}]", v) for k, v in items}

    return check


_TEXT = _kind("text", lambda value: isinstance(value, str))
_FORMULA = _kind("text or a SymPy relation", _is_given)
_EXPRESSION = _kind(
    "text, a number or a SymPy expression", lambda v: _is_given(v) and not isinstance(v, bool)
)
_NAME = _kind("a name or a SymPy symbol", lambda v: isinstance(v, str) or getattr(v, "is_Symbol", 0) is True)
_PATH = _kind("a path", _is_path)
# A parameter means the same in every function that has it.
_CHECKS: dict[str, _Check] = {
    **dict.fromkeys(("by", "encoding", "name", "relation", "theorem"), _TEXT),
    **dict.fromkeys(("start", "expression"), _EXPRESSION),
    "claim": _FORMULA,
    "assume": _one_or_several(_FORMULA),
    "define": _one_or_several(_TEXT),
    "variable": _NAME,
    "let": _dictionary('{"n": "int"}', _NAME, _kind('text such as "int"', lambda v: isinstance(v, str))),
    **dict.fromkeys(("values", "at"), _dictionary('{"eps": 0.1}', _NAME, _EXPRESSION)),
    "paths": lambda name, paths: tuple(_PATH(f"each of the {name}", path) for path in paths),
    "main": lambda name, path: None if path is None else _PATH(name, path),
    "prose": _kind("True or False", lambda value: isinstance(value, bool)),
    "digits": _kind("an int", lambda value: _is_number(value, int)),
    "timeout": _kind("a number of seconds", lambda value: _is_number(value, int | float)),
    "self": lambda _, value: value,
}


def public(function: Callable[_Parameters, _Returned]) -> Callable[_Parameters, _Returned]:
    """The function gets `assume` and `define` as lists, whether the caller gave one item or several."""
    signature = inspect.signature(function)
    checks = {name: _CHECKS[name] for name in signature.parameters}

    @wraps(function)
    def checked(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Returned:
        try:
            call = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{function.__qualname__}(): {error}") from None
        call.arguments.update({name: checks[name](name, value) for name, value in call.arguments.items()})
        with in_turn():
            return function(*call.args, **call.kwargs)

    return checked
