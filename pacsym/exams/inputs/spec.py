"""What an exam is to hold, and the TOML file that says it."""

from __future__ import annotations

import math
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from pacsym.errors import NOWHERE, InputError, Place
from pacsym.exams.exercise import DIFFICULTIES, Parameters
from pacsym.exams.kinds import all_kinds
from pacsym.exams.text import LANGUAGES
from pacsym.files import read_text
from pacsym.language.messages import did_you_mean

MAX_QUESTIONS = 500
MAX_VARIANTS = 50
MAX_TITLE, MAX_INSTRUCTIONS = 200, 5_000
_MAX_FILE = 100_000
_MAX_POINTS = 1_000
_MAX_VALUES = 200


@dataclass(frozen=True)
class Spec:
    title: str = ""
    instructions: str = ""
    language: str = "en"
    seed: int | None = None
    count: int | None = None
    variants: int | None = None
    difficulty: str = "medium"
    derivations: tuple[Path, ...] = ()  # none means those of the installed courses
    topics: tuple[str, ...] = ()
    questions: Mapping[str, int] = field(default_factory=dict)
    points: Mapping[str, Fraction] = field(default_factory=dict)
    parameters: Parameters = field(default_factory=dict)
    place: Place = NOWHERE

    @property
    def versions(self) -> range:
        """The numbers of the papers that are made with no roster. None if there is only one."""
        return range(1, self.variants + 1) if self.variants and self.variants > 1 else range(0)


def one_of(name: str, options: Iterable[str], what: str, place: Place = NOWHERE) -> str:
    options = list(options)
    if name not in options:
        hint = did_you_mean(name, options) or (f"choose among {', '.join(options)}" if options else "")
        raise InputError(f"there is no {what} '{name[:60]}'", place, hint)
    return name


def plain_text(text: str, what: str, most: int, place: Place = NOWHERE) -> str:
    """Text on one line that every format can hold."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(text) > most:
        raise InputError(f"{what} has more than {most:,} characters", place)
    if odd := next((c for c in text if unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff"), None):
        raise InputError(f"{what} holds the control character U+{ord(odd):04X}", place, "delete it")
    return text


def spec_from(paths: Sequence[Path], **given: Any) -> Spec:
    """The exam file if there is one, with the command line taking precedence."""
    files = [path for path in paths if path.suffix.lower() == ".toml"]
    if len(files) > 1:
        raise InputError(f"there are {len(files)} exam files", hint="give one .toml file")
    if roster := next((path for path in paths if path.suffix.lower() == ".csv"), None):
        raise InputError(f"{roster} is no derivation", hint="a roster goes after --students")
    given = {key: value for key, value in given.items() if value is not None}
    for key, most in (("count", MAX_QUESTIONS), ("variants", MAX_VARIANTS)):
        if not 1 <= given.get(key, 1) <= most:
            raise InputError(f"--{key} is {given[key]}, but it must be from 1 to {most}")
    one_of(given.get("language", "en"), LANGUAGES, "language")
    if "title" in given:
        given["title"] = plain_text(given["title"], "the title", MAX_TITLE)
    if derivations := tuple(path for path in paths if path not in files):
        given["derivations"] = derivations
    return replace(read_spec(files[0]) if files else Spec(), **given)


def read_spec(path: Path) -> Spec:
    text, place = read_text(path, limit=_MAX_FILE), Place(str(path))
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = 'text goes between straight quotes, as in title = "Exam", and decimals take a point'
        raise InputError(f"this is not valid TOML: {error}", place, hint) from error
    except ValueError as error:  # Python's limit on the length of an integer
        raise InputError("an integer has too many digits", place, "shorten it") from error
    if not table:
        raise InputError("the exam file sets nothing", place, "leave it out to get the default exam")
    return _Reader(path, text).spec(table)


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text = path, text

    def spec(self, table: Mapping[str, Any]) -> Spec:
        readers: dict[str, Callable[[str, Any], Any]] = {
            "title": lambda key, x: self._line(key, x, "the title", MAX_TITLE),
            "instructions": self._instructions,
            "language": lambda key, x: one_of(self._string(key, x), LANGUAGES, key, self._place(key)),
            "difficulty": lambda key, x: one_of(self._string(key, x), DIFFICULTIES, key, self._place(key)),
            "seed": lambda key, x: self._integer(key, x, -(2**63), 2**63),
            "count": lambda key, x: self._integer(key, x, 1, MAX_QUESTIONS),
            "variants": lambda key, x: self._integer(key, x, 1, MAX_VARIANTS),
            "derivations": lambda key, x: tuple(self._path.parent / name for name in self._strings(key, x)),
            "topics": self._strings,
            "questions": lambda key, x: self._by_kind(key, x, partial(self._integer, least=0)),
            "points": lambda key, x: self._by_kind(key, x, self._points),
            "parameters": lambda key, x: {k: self._values(k, v) for k, v in self._table(key, x).items()},
        }
        for key, value in table.items():
            one_of(key, readers, "setting", self._place(key))
            for inner in value if isinstance(value, dict) else ():
                if inner in readers:
                    hint = f"move it above the first [table], or it belongs to [{key}]"
                    raise InputError(f"'{inner}' is a setting of the whole exam", self._place(inner), hint)
        spec = Spec(**{key: readers[key](key, value) for key, value in table.items()}, place=self._place(""))
        if "questions" in table and not 1 <= sum(spec.questions.values()) <= MAX_QUESTIONS:
            raise self._wrong("questions", f"numbers whose sum is from 1 to {MAX_QUESTIONS}")
        return spec

    def _place(self, key: str) -> Place:
        """tomllib keeps no positions. The line is given if only one sets this key."""
        lines = self._text.split("\n")
        pattern = re.compile(rf"""\s*\[?\s*["']?{re.escape(key)}["']?\s*[=\]]""")
        found = [number for number, line in enumerate(lines, 1) if key and pattern.match(line)]
        return Place(str(self._path), found[0] if len(found) == 1 else 0)

    def _wrong(self, key: str, wanted: str) -> InputError:
        return InputError(f"'{key}' must be {wanted}", self._place(key))

    def _string(self, key: str, value: Any) -> str:
        if not isinstance(value, str):
            raise self._wrong(key, "text between quotes")
        return value

    def _line(self, key: str, value: Any, what: str, most: int) -> str:
        return plain_text(self._string(key, value), what, most, self._place(key))

    def _strings(self, key: str, value: Any) -> tuple[str, ...]:
        items = value if isinstance(value, list) else [value]
        return tuple(self._line(key, x, f"'{key}'", 1_000) for x in items)

    def _instructions(self, key: str, value: Any) -> str:
        self._line(key, value, f"'{key}'", MAX_INSTRUCTIONS)
        paragraphs = (plain_text(part, key, MAX_INSTRUCTIONS) for part in re.split(r"\n\s*\n", value))
        return "\n".join(filter(None, paragraphs))

    def _integer(self, key: str, value: Any, least: int, most: int = MAX_QUESTIONS) -> int:
        if type(value) is not int or not least <= value <= most:
            raise self._wrong(key, "an integer" + (f" from {least} to {most}" if least >= 0 else ""))
        return value

    def _table(self, key: str, value: Any) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self._wrong(key, f"a table, under a line [{key}]")
        return value

    def _by_kind(self, key: str, value: Any, read: Callable[[str, Any], Any]) -> dict[str, Any]:
        table, kinds = self._table(key, value), all_kinds()
        return {one_of(k, kinds, "kind of question", self._place(k)): read(k, x) for k, x in table.items()}

    def _number(self, key: str, value: Any) -> Fraction:
        number = Decimal(value) if type(value) in (int, Decimal) else Decimal("NaN")
        if not number.is_finite() or not -8 <= number.adjusted() <= 8 or (number * 10**8) % 1:
            raise self._wrong(key, "made of numbers without quotes, below 1e9 and with at most 8 decimals")
        return Fraction(number)

    def _points(self, key: str, value: Any) -> Fraction:
        points = self._number(key, value)
        if not 0 < points <= _MAX_POINTS or 100 % points.denominator:
            raise self._wrong(
                key, f"worth more than 0 and at most {_MAX_POINTS} points, with 2 decimals at most"
            )
        return points

    def _values(self, key: str, value: Any) -> tuple[Fraction, ...]:
        if isinstance(value, dict):
            if set(value) != {"min", "max"}:
                raise self._wrong(key, "a list of values, or a range such as { min = 0.01, max = 0.1 }")
            low, high = self._number(key, value["min"]), self._number(key, value["max"])
            if low > high:
                raise self._wrong(key, "a range whose min is at most its max")
            return _round_values(low, high)
        values = value if isinstance(value, list) else [value]
        if not 1 <= len(values) <= _MAX_VALUES:
            raise self._wrong(key, f"a list of 1 to {_MAX_VALUES} values")
        return tuple(self._number(key, item) for item in values)


def _round_values(low: Fraction, high: Fraction) -> tuple[Fraction, ...]:
    """The ends, and the numbers between them that have one significant digit, or two in a narrow range."""
    found = {low, high}
    for digits in (range(1, 10), range(10, 100)):
        if len(found) < 4:
            sizes = [digit * Fraction(10) ** power for digit in digits for power in range(-8, 9)]
            smallest = (high - low) / 100 if low <= 0 <= high else 0
            found |= {x for size in sizes for x in (size, -size) if low < x < high and size >= smallest}
    whole = low.denominator == high.denominator == 1 and low >= 1
    return tuple(sorted(x for x in found if not whole or x == math.floor(x)))
