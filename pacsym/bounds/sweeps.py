"""Reads the values of `--sweep`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction

from pacsym.constants.numbers import exact_value
from pacsym.constants.posing.reading import read_value, split_setting
from pacsym.errors import InputError
from pacsym.terms.term import Term, num

MAX_VALUES = 200
_FORMS = "write 1,2,5 or 1..10 or 0..50:5 or 1..64:x2"


def read_sweep(text: str, earlier: Mapping[str, Term]) -> tuple[str, list[Term]]:
    name, listed = split_setting(text, "--sweep")
    if name in earlier:
        raise InputError(f"{name} is both set and swept")
    if re.search(r"\d,0\d", listed):
        hint = "write 0.05 and 1000"
        raise InputError(f"a comma in {listed!r} looks like a decimal or thousands mark", hint=hint)
    values = []
    for item in _items(listed):
        values += _range(name, item, earlier) if ".." in item else [read_value(name, item, earlier)]
        if len(values) > MAX_VALUES:
            raise InputError(f"a sweep has at most {MAX_VALUES} values", hint="take a larger step")
    return name, list(dict.fromkeys(values))


def _items(listed: str) -> list[str]:
    """Split at the commas outside brackets."""
    items, depth = [""], 0
    for character in listed:
        depth += (character == "(") - (character == ")")
        if character == "," and not depth:
            items.append("")
        else:
            items[-1] += character
    return items


def _range(name: str, item: str, earlier: Mapping[str, Term]) -> list[Term]:
    def rational(text: str) -> Fraction:
        if (value := exact_value(read_value(name, text, earlier))) is None:
            raise InputError(f"the ends and step of a range must be rational, and {text.strip()} is not")
        return value

    if "..." in item or not (match := re.fullmatch(r"([^:]+?)\.\.([^:]+)(?::\s*([x×]?)([^:]+))?", item)):
        raise InputError(f"cannot read the range {item!r}", hint=_FORMS)
    first, last, is_factor = rational(match[1]), rational(match[2]), bool(match[3])
    if not match[4] and (first.denominator, last.denominator) != (1, 1):
        raise InputError(f"the range {item!r} needs a step", hint=_FORMS)
    step = rational(match[4] or "1")
    if step <= 0 or (is_factor and (step == 1 or min(first, last) <= 0)):
        raise InputError(f"the range {item!r} never ends", hint="a step, a factor and its range are positive")
    direction = 1 if last >= first else -1
    values, factor = [first], max(step, 1 / step) ** direction
    while len(values) <= MAX_VALUES:
        following = values[-1] * factor if is_factor else values[-1] + step * direction
        if (last - following) * direction < 0:
            break
        values.append(following)
    return list(map(num, values))
