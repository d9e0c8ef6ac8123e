"""Only the kernel makes a theorem, and a theorem carries all that it rests on."""

import dataclasses
import pickle

import pytest

from pacsym.kernel import Proof, Rejected, Theorem, verify
from pacsym.kernel.statements import statement
from pacsym.terms.claim import Claim
from tests.kernel.building import arithmetic, assume, formula


def claim(goal, *assumptions):
    return Claim(tuple(map(formula, assumptions)), formula(goal))


def quoting(name, lemma):
    return Proof("lemma", statement(lemma), name=name)


POSITIVE = verify(claim("x > 0", "x > 1"), arithmetic("x > 0", assume("x > 1")), {})


def test_a_theorem_cannot_be_made_or_changed_by_hand():
    with pytest.raises(TypeError, match="only the kernel"):
        Theorem(claim("0 = 1"), (), ())
    with pytest.raises(TypeError, match="only the kernel"):
        dataclasses.replace(POSITIVE, claim=claim("0 = 1"))
    with pytest.raises(dataclasses.FrozenInstanceError):
        POSITIVE.claim = claim("0 = 1")


def test_a_theorem_comes_back_from_a_worker():
    assert pickle.loads(pickle.dumps(POSITIVE)).claim == POSITIVE.claim


def test_what_a_theorem_took_at_its_word_is_passed_on():
    cited = claim("y > 5")
    first = verify(claim("y > 4"), arithmetic("y > 4", quoting("cited", cited)), {"cited": cited})
    as_lemma = verify(claim("y > 3"), arithmetic("y > 3", quoting("first", first.claim)), {"first": first})
    as_step = verify(claim("y > 3"), arithmetic("y > 3", assume("y > 4")), {}, [first])
    assert (as_lemma.lemmas, as_step.lemmas, as_step.known) == (("cited",), ("cited",), ())


def test_a_theorem_is_a_step_only_under_its_own_assumptions():
    proof = arithmetic("x > -1", assume("x > 0"))
    verify(claim("x > -1", "y > 0", "x > 1"), proof, {}, [POSITIVE])
    with pytest.raises(Rejected, match="assumes more"):
        verify(claim("x > -1", "y > 0"), proof, {}, [POSITIVE])


def test_a_theorem_that_took_a_step_at_its_word_goes_no_further():
    leaning = verify(claim("x > 0"), arithmetic("x > 0", assume("x > 1")), {}, [formula("x > 1")])
    with pytest.raises(Rejected, match="at its word"):
        verify(claim("x > 0"), quoting("leaning", leaning.claim), {"leaning": leaning})
    with pytest.raises(Rejected, match="at its word"):
        verify(claim("x > 0"), assume("x > 0"), {}, [leaning])
