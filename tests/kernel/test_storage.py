import json
import pickle
from fractions import Fraction

import pytest

from pacsym.kernel import Rejected, verify
from pacsym.kernel.proof import Proof
from pacsym.kernel.storage import dump_proof, dump_terms, load_proof, load_terms
from pacsym.language.reader import library_documents, library_lemmas
from pacsym.terms.claim import Claim
from pacsym.terms.logic import lt
from pacsym.terms.term import num, var
from tests.kernel.test_rules import CASES


def through_json(value):
    return json.loads(json.dumps(value))


def outline(proof):
    return [(s.rule, s.conclusion, len(s.premises), s.terms, s.name) for s in proof.inferences()]


def test_certificates_come_back_the_same():
    for case in CASES:
        claim, proof = case.values[0](bad=False)
        for copy in (load_proof(through_json(dump_proof(proof))), pickle.loads(pickle.dumps(proof))):
            assert outline(copy) == outline(proof)
            verify(claim, copy, library_lemmas())


def test_formulas_come_back_the_same():
    blocks = [block for document in library_documents() for block in document.blocks]
    formulas = [step.formula for block in blocks for step in block.steps]
    assert load_terms(through_json(dump_terms(formulas))) == formulas


def test_a_number_may_be_longer_than_python_writes():
    long = num(Fraction(7**6000, 3**10_000))
    assert load_terms(through_json(dump_terms([long]))) == [long]
    goal = lt(0, long + var("x") * var("x"))
    verify(Claim((), goal), Proof("arithmetic", goal, (), (), "nonlinear"), {})


@pytest.mark.parametrize(
    "rows",
    [
        [["num", "1/0"]],
        [["num", "1.5"]],
        [["var", "x", "complex"]],
        [["var", "x", "real", []]],
        [["var", "f", ["->", [["random", ["real"], []], "real"], []]]],
        [["or", []], ["neg", [0]]],
        [["num", "1"], ["forall", [0, 0]]],
        [["neg", [0]]],
        [["num", "1"], ["neg", [-1]]],
        [["num", "1"], ["neg", [False]]],
        [["call", []]],
        [["var", "x", "real"], ["lambda", [0, 0]], ["defined", [0, 1], "f"]],
        [["num", "1"], ["^", [0]]],
        [["num", "1"], *[["+", [row, row]] for row in range(40)]],
    ],
)
def test_a_malformed_table_is_refused_each_time(rows):
    kept = []  # an error keeps alive whatever was half built
    for _ in range(2):
        with pytest.raises(Rejected) as error:
            load_terms({"terms": rows, "roots": [0]})
        kept.append(error)


def test_an_inference_cannot_be_its_own_premise():
    with pytest.raises(Rejected, match="no earlier row"):
        load_proof({"terms": [["or", []]], "inferences": [["arithmetic", 0, [0], [], "linear"]]})
