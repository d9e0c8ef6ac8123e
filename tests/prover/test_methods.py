"""One small step for each method of the search, and for each fault that it has had."""

from pathlib import Path

import pytest

from pacsym.checker.proving import Context, try_to_prove
from pacsym.language.reader import library_lemmas, read_document
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, UseLemma

BLOCKS = read_document(Path(__file__).with_name("methods.deriv")).blocks


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.name)
def test_the_step_is_proved(block):
    (step,) = block.steps
    claim = Claim(tuple(assumption.formula for assumption in block.assumptions), step.formula)
    hints = [
        UseLemma(LIBRARY_PREFIX + h.name, h.values) if isinstance(h, UseLemma) else h for h in step.hints
    ]
    outcome = try_to_prove(claim, Context(library_lemmas(), hints=tuple(hints)))
    assert outcome.verdict == "proved", outcome.reason
