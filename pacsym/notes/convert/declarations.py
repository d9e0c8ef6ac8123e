"""The `let` and `define` lines that some terms need. Both directions of conversion write them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pacsym.notation.parts import all_parts
from pacsym.notation.text import to_text
from pacsym.terms.substitution import SubstitutionError, substitute
from pacsym.terms.term import Term, free_variables
from pacsym.terms.types import REAL


def by_type(variables: Iterable[Term]) -> dict[str, list[Term]]:
    found: dict[str, list[Term]] = {}
    for variable in sorted(variables, key=lambda v: bool(v.type.free)):  # a size comes before its vectors
        found.setdefault(repr(variable.type), []).append(variable)
    return found


def let_lines(variables: Iterable[Term]) -> list[str]:
    return [f"let {', '.join(v.name for v in group)} : {name}" for name, group in by_type(variables).items()]


def recover_definitions(terms: Sequence[Term]) -> tuple[list[str], list[Term]]:
    """`define` lines, and the terms with each use spelt out that no line could be recovered for.

    A term keeps only what each use of a definition expands to. One whose arguments are distinct variables
    shows the body; that is kept if it accounts for every other use.
    """
    uses: dict[str, list[Term]] = {}
    for part in all_parts(terms):
        if part.op == "defined":
            uses.setdefault(part.name, []).append(part)
    free = set(free_variables(*terms))
    # A use may hold a variable that is bound around it, which a `define` line could not.
    whole = {name: [u for u in found if u.free <= free | {*u.args[1:]}] for name, found in uses.items()}
    models = {name: next((u for u in whole[name] if _explains(u, uses[name])), None) for name in uses}
    done: dict[Term, Term] = {}
    for part in all_parts(terms):
        arguments = tuple(done[argument] for argument in part.args)
        is_spelt_out = part.op == "defined" and not models[part.name]
        done[part] = arguments[0] if is_spelt_out else part.with_args(arguments)
    lines = []
    for name, model in models.items():
        if model:
            body, *parameters = done[model].args
            listed = ", ".join(p.name + f" : {p.type}" * (p.type.result is not REAL) for p in parameters)
            lines.append(f"define {name}{f'({listed})' if listed else ''} = {to_text(body)}")
    return lines, [done[term] for term in terms]


def _explains(model: Term, uses: Sequence[Term]) -> bool:
    body, *parameters = model.args
    if len(set(parameters)) < len(parameters) or any(p.op != "var" for p in parameters):
        return False
    try:
        return all(
            substitute(body, dict(zip(parameters, use.args[1:], strict=True))) is use.args[0] for use in uses
        )
    except (SubstitutionError, ValueError):
        return False
