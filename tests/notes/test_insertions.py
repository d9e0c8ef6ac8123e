"""Whatever is put into a display shows in its reading, or makes it unread, or is reported as a comment."""

import random
import re

import pytest

from tests.notes.documents import read, steps
from tests.notes.outcomes import check, outcomes

# An insertion goes at any space.
PROVABLE = [
    r"\[ ( a + b ) ^ { 2 } \le 2 a ^ { 2 } + 2 b ^ { 2 } \]",
    r"\[ \frac{ x ^ { 2 } }{ 1 + x ^ { 2 } } < 1 . \]",
    r"\[ \log \left( 1 + x \right) \le x \quad \text{for } x > 0 \]",
    r"\[ \forall x \ge 0 , \quad \sqrt{ x } \le \frac{ 1 + x }{ 2 } \]",
    r"\begin{align*} 1 + x & \le e ^ { x } \\ & \le e ^ { x } + y ^ { 2 } \end{align*}",
    r"\begin{align*} x ^ { 2 } & \ge 0 & y ^ { 2 } & \ge 0 \end{align*}",
    r"\[ \sum_{ i = 1 }^{ n } 2 a_i = 2 \sum_{ i = 1 }^{ n } a_i \]",
    r"\[ \Pr ( A \cup B ) \le \Pr ( A ) + \Pr ( B ) \]",
    r"\[ \mathbb{E} [ X + 1 ] = \mathbb{E} [ X ] + 1 \]",
    r"\[ x > 1 \implies \max \{ x , 0 \} > 1 \]",
    r"\[ \boxed{ | x | \ge x } \]",
    r"\[ | x | = \begin{cases} x & \text{if } x \ge 0 \\ - x & \text{otherwise} \end{cases} \]",
    r"\[ \left\{ \begin{array}{l} x ^ { 2 } \ge 0 \\ e ^ { x } > 0 \end{array} \right. \]",
    r"\[ \int_{ 0 }^{ 1 } x \, dx \le \binom{ 3 }{ 2 } \]",
]
UNKNOWN = [
    r"\zork",
    r"\zork{2}",
    r"\zork[2]{}",
    r"\text{zork}",
    r"\text{ zork }",
    r"\text{\zork}",
    r"\mbox{ZORK}",
    r"\mathrm{zork}",
    r"\operatorname{zork}",
    r"\begin{zork} 2 \end{zork}",
]
SPACING = [r"\,", r"\;", r"\!", r"\hspace{1pt}", r"\kern2pt", "% zork\n", r"\label{zork}", r"\nonumber"]


def inserted(rng, display, insertions):
    places = [space.end() for space in re.finditer(r"(?<!\^)(?<!\\text\{for)(?<!\\text\{if) ", display)]
    at = rng.choice(places)
    return f"{display[:at]}{rng.choice(insertions)} {display[at:]}"


def meaning(document):
    givens = [given for block in document.blocks for given in block.given]
    return [(step.formula, step.setting.granted and "granted") for step in steps(document)], len(givens)


def test_the_displays_are_provable(tmp_path):
    assert set(" ".join(map(outcomes, check(tmp_path, PROVABLE))).split()) == {"proved"}


@pytest.mark.parametrize("display", PROVABLE)
def test_an_unknown_command_or_word_is_never_passed_over(tmp_path, display):
    rng, plain = random.Random(display), meaning(read(tmp_path, display))
    for _ in range(30):
        text = inserted(rng, display, UNKNOWN)
        document = read(tmp_path, text)
        comments = [note for step in steps(document) for note in step.notes if "as a comment" in note]
        assert steps(document), text
        assert meaning(document) != plain or (comments and r"\zork" not in text), text
        read_with_it = any(step.unread or "zork" in repr(step).lower() for step in steps(document))
        assert read_with_it, text


@pytest.mark.parametrize("display", PROVABLE)
def test_a_thin_space_or_a_comment_changes_nothing(tmp_path, display):
    rng, plain = random.Random(display), meaning(read(tmp_path, display))
    for _ in range(10):
        text = inserted(rng, display.replace(" ^", "^"), SPACING)
        assert meaning(read(tmp_path, text)) == plain, text
