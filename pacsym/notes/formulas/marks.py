"""A display is first read as if each letter were a number, with its products in their order.

What depends on the shapes is left as a mark, which `notes.arrays` resolves. No mark is in a finished term.
"""

from __future__ import annotations

from enum import StrEnum

from pacsym.terms.term import Term, app, type_term, var
from pacsym.terms.types import FORMULA, INT, REAL, Type, function_type


class Mark(StrEnum):
    TRANSPOSE = "‹transpose›"
    INNER = "‹inner›"
    DOT = "‹dot›"  # a product with \cdot, which is an inner one between vectors
    OUTER = "‹outer›"
    NORM = "‹norm›"  # with no subscript
    NORM_1 = "‹norm 1›"
    NORM_2 = "‹norm 2›"
    NORM_MAX = "‹norm max›"
    FROBENIUS = "‹frobenius›"
    OF_ARRAYS = "‹of arrays›"  # the call of an unknown function, such as another norm, that takes no numbers
    TRACE = "‹trace›"
    DET = "‹det›"
    LAMBDA_MIN = "‹lambda_min›"
    LAMBDA_MAX = "‹lambda_max›"
    ROW = "‹row›"
    ROWS = "‹rows›"
    SLOPE = "‹slope›"  # of a function, at a point
    GRADIENT = "‹gradient›"
    PSD = "‹psd›"  # of the larger side and the smaller
    PD = "‹pd›"
    SYMMETRIC = "‹symmetric›"
    SQUARE = "‹square›"  # it holds, but only of what is already known as a matrix
    CONCAVE = "‹concave›"
    CONVEX = "‹convex›"
    STRONGLY_CONVEX = "‹strongly_convex›"
    SMOOTH = "‹smooth›"
    LIPSCHITZ = "‹lipschitz›"


OF_FUNCTIONS = (Mark.CONVEX, Mark.CONCAVE, Mark.STRONGLY_CONVEX, Mark.SMOOTH, Mark.LIPSCHITZ)
_FORMULAS = (Mark.PSD, Mark.PD, Mark.SYMMETRIC, Mark.SQUARE, *OF_FUNCTIONS)
_BY_NAME = {mark.value: mark for mark in Mark}


def parameter_for(argument: Term) -> Type:
    return REAL if argument.type.value is INT else argument.type.value


def marked(mark: Mark, *arguments: Term) -> Term:
    result = FORMULA if mark in _FORMULAS else REAL
    return app(
        "call", var(mark.value, function_type(tuple(map(parameter_for, arguments)), result)), *arguments
    )


def mark_of(term: Term) -> Mark | None:
    """Of a marked term, or of the variable at its head."""
    return _BY_NAME.get((term.args[0] if term.op == "call" else term).name)


def as_map(variable: Term, body: Term) -> Term:
    return app("map", variable, body, type_term(parameter_for(body)))
