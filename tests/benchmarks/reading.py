"""How fast the `.deriv` reader is, and whether damaged files ever crash it."""

from __future__ import annotations

import random
import re
import sys
import time
from pathlib import Path

from pacsym.errors import InputError
from pacsym.language.document import as_lemma
from pacsym.language.reader import library_files, library_lemmas, parse_document
from pacsym.notation.text import to_text

SAMPLE = Path(__file__).parents[1] / "language" / "sample.deriv"
_MORE = """
define Var(X : random) = E((X - E(X))^2)
theorem everything
  let Z : int -> random
  let f : real -> real
  let n : int
  define bad = exists i in 1..n: Z(i) > 0
  assume independent(Z(i), i, 1, n), forall x, y : real, x <= y implies f(x) <= f(y)
  assume derivative(f(x), 1, x, 0, 1), tends(f(x), x, oo, 1)
  have h: Pr(bad | Z(1) > 0) <= Var(Z(n)) by either(A = bad, f = (i, j) -> i, g = f), cases n < 1
  calc integral(f(x), x, -oo, oo) = sum(max(i, 1, n), i, 1, oo) by h
    < log(n, 2)
"""
_ODD = [
    *"()|,:\"'#^-.!\n\t\0²µ\u0301\u200b\ud800∞≤",
    "..",
    "->",
    "oo",
    "by",
    "not",
    "use",
    "1e400",
    "library.x",
]


def fuzz(count: int, seed: int) -> tuple[int, int]:
    """How many damaged files were read, and how many refused. Anything else raises."""
    chance = random.Random(seed)
    head, *blocks = (SAMPLE.read_text(encoding="utf-8") + _MORE).split("\n\n")
    stock = re.findall(r"\w+|\S", " ".join(blocks))
    read = 0
    for _ in range(count):
        pieces = re.findall(r"\w+|\s+|.", f"{head}\n{chance.choice([*blocks, *blocks[-1:] * 4])}")
        for _ in range(chance.choice([1, 1, 2, 4])):
            at = chance.randrange(len(pieces))
            pieces[at : at + chance.choice([0, 1, 1, 3])] = chance.choice(
                [[], [chance.choice(stock)], [chance.choice(stock)], [chance.choice(_ODD)]]
            )
        try:
            document = parse_document("".join(pieces), Path("fuzz.deriv"))
        except InputError as error:
            assert error.place.file and error.place.line and error.place.column, error
            continue
        for lemma in filter(None, map(as_lemma, document.blocks)):
            assert lemma.goal.is_formula and to_text(lemma.goal)
        read += 1
    return read, count - read


def main() -> None:
    start = time.process_time()
    dict(library_lemmas())
    seconds = time.process_time() - start
    lines = sum(path.read_text(encoding="utf-8").count("\n") for path in library_files())
    print(f"reading {lines} lines of library: {1000 * seconds:.0f} ms")
    for count in (1000, 4000, 16000):
        block = "theorem t{0}\n  let x : real\n  assume x > {0}\n  show log(x + {0}) <= (x + {0})^2/2\n"
        text = "".join(block.format(n) for n in range(count))
        start = time.process_time()
        parse_document(text, Path("long.deriv"))
        print(f"{4 * count} lines: {time.process_time() - start:.2f} s")
    count = int(sys.argv[1]) if sys.argv[1:] else 20_000
    print("damaged files: {} read, {} refused, none crashed".format(*fuzz(count, seed=2)))


if __name__ == "__main__":
    main()
