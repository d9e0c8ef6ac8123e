"""Reads a claim, the name of its unknown, and values for its other variables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pacsym.constants.numbers import as_number, setting_text
from pacsym.constants.posing.objective import about
from pacsym.errors import InputError
from pacsym.language.blocks import read_definition
from pacsym.language.formulas import parse_expression, parse_formula, parse_let, parse_types
from pacsym.language.messages import did_you_mean
from pacsym.language.scope import Scope
from pacsym.language.syntax import parse
from pacsym.language.tokens import logical_lines
from pacsym.notation.scalars import first_beyond_scalars
from pacsym.notation.text import to_text
from pacsym.numeric.exact import Undefined, is_true, truth
from pacsym.terms.claim import Claim
from pacsym.terms.logic import conjuncts, eq
from pacsym.terms.shapes import size_variables
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Term, free_variables, var
from pacsym.terms.types import INT, REAL


def read_settings(settings: Iterable[str]) -> dict[str, Term]:
    """The values of `NAME=VALUE` texts. A value may mention the names before it."""
    values: dict[str, Term] = {}
    for setting in settings:
        name, text = split_setting(setting, "--set")
        if name in values:
            raise InputError(f"{name} is set twice")
        values[name] = read_value(name, text, values)
    return values


def split_setting(setting: str, flag: str) -> tuple[str, str]:
    name, sign, text = setting.partition("=")
    if not sign or not name.strip() or not text.strip():
        raise InputError(f"{flag} takes NAME=VALUE, not {setting!r}", hint="write something like eps=0.1")
    if "=" in text:
        raise InputError(f"{flag} takes one NAME=VALUE, not {setting!r}", hint=f"repeat {flag} for each")
    return read_name(name), text


def read_name(text: str) -> str:
    """The name as the reader spells it."""
    try:
        (variable,) = parse_let(f"{text} : real")
    except (InputError, ValueError):
        raise InputError(f"{text!r} is not the name of a variable") from None
    return variable.name


def read_value(name: str, text: str, earlier: Mapping[str, Term]) -> Term:
    try:
        term = parse_expression(text, {other: var(other) for other in earlier})
    except InputError as error:
        raise InputError(f"in the value of {name}: {error.cause}", hint=error.hint) from None
    return closed_value(name, substitute(term, {var(other): value for other, value in earlier.items()}))


def closed_value(name: str, term: Term) -> Term:
    if term.free or term.is_formula:
        raise InputError(f"the value of {name} must be a number, not {to_text(term)}")
    require_numbers([term])
    try:
        truth(eq(term, term))
    except Undefined as error:
        raise InputError(f"in the value of {name}, {to_text(error.part)} has no value") from None
    return as_number(term)


def read_claim(
    claim: str, assume: Sequence[str], sorts: Mapping[str, str], definitions: Sequence[str] = ()
) -> Claim:
    """Like `parse_claim`, with definitions such as "g(x) = 3*x^2 - 2*x^3"."""
    names: dict[str, Any] = parse_types(sorts)
    add_definitions(names, definitions)
    *assumptions, goal = (parse_formula(text, names, undeclared_are_real=True) for text in (*assume, claim))
    return Claim(tuple(assumptions), goal)


def read_expression(
    text: str, assume: Sequence[str], sorts: Mapping[str, str], definitions: Sequence[str] = ()
) -> Claim:
    """The claim that `objective.about` makes of it."""
    names: dict[str, Any] = parse_types(sorts)
    add_definitions(names, definitions)
    assumptions = tuple(parse_formula(formula, names, undeclared_are_real=True) for formula in assume)
    return about(parse_expression(text, names, undeclared_are_real=True), assumptions)


def add_definitions(names: dict[str, Any], definitions: Sequence[str]) -> None:
    """Add to the variables by name. The reader takes a definition wherever it takes a variable."""
    for text in definitions:
        scope = Scope(declared=names, undeclared_are_real=True)
        try:
            (tokens,) = logical_lines("define " + " ".join(text.removeprefix("define ").split()))
            definition = read_definition(parse(tokens, "line"), scope)
        except InputError as error:
            hint = error.hint or "write something like g(x) = 3*x^2 - 2*x^3"
            raise InputError(f"in the definition {text!r}: {error.cause}", hint=hint) from None
        if definition.name in names:
            raise InputError(f"{definition.name} is defined twice, or is also a variable")
        names[definition.name] = definition


def with_values(claim: Claim, values: Mapping[str, Term]) -> Claim:
    """The claim at these values. Refuses a name that it lacks, and values outside its assumptions."""
    variables = {variable.name: variable for variable in claim.variables}
    for name, value in values.items():
        if name not in variables:
            hint = did_you_mean(name, variables) or f"its variables are {', '.join(variables) or 'none'}"
            raise InputError(f"{name} is not a variable here", hint=hint)
        if variables[name].type not in (INT, REAL):
            raise InputError(f"{name} is not a number, so it takes no value")
        if variables[name].type.result is INT and not value.is_integer:
            raise InputError(f"{name} must be an integer, not {setting_text(value)}")
    point = {variables[name]: value for name, value in values.items()}
    left: list[Term] = []
    for assumption in claim.assumptions:
        if assumption.free.isdisjoint(point):
            left.append(assumption)
            continue
        for part in conjuncts(assumption):
            placed = _but_for_sizes(part, point)
            holds = None if placed.free else is_true(placed)
            if holds is False:
                given = ", ".join(f"{v.name} = {setting_text(x)}" for v, x in point.items() if v in part.free)
                raise InputError(f"the assumption {to_text(assumption)} does not hold for {given}")
            left += [] if holds else [placed]
    return Claim(tuple(left), _but_for_sizes(claim.goal, point))


def _but_for_sizes(formula: Term, point: Mapping[Term, Term]) -> Term:
    """The formula at the point. A size keeps its name, since the types of the vectors mention it."""
    sizes = size_variables([formula])
    return substitute(
        formula, {variable: value for variable, value in point.items() if variable not in sizes}
    )


def variable_named(name: str, claim: Claim, what: str = "claim") -> Term:
    """The number that the question is about. An expression must itself mention it."""
    mentioned = claim.variables if what == "claim" else free_variables(claim.goal)
    variables = {variable.name: variable for variable in mentioned}
    if name not in variables:
        hint = did_you_mean(name, variables) or f"the variable comes first, then the {what}"
        raise InputError(f"the {what} does not mention {name}", hint=hint)
    if variables[name].type not in (INT, REAL):
        raise InputError(f"{name} is not a number")
    require_numbers([*claim.assumptions, claim.goal])
    return variables[name]


def require_numbers(terms: Sequence[Term]) -> None:
    if part := first_beyond_scalars(terms):
        hint = "put a variable for each size, supremum or mean, and assume what is known of it"
        raise InputError(f"only 'prove' and 'check' work with {to_text(part)}", hint=hint)


def spelt_out(term: Term) -> Term:
    """The term without its definitions, but for the function of an iterate, which must have a name."""
    if term.op == "defined":
        return spelt_out(term.args[0])
    return term if term.op == "iterate" else term.with_args(tuple(map(spelt_out, term.args)))
