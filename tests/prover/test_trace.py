import json

from pacsym.checker.proving import Context, try_to_prove
from pacsym.kernel.storage import dump_proof
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas
from pacsym.report.trace import trace_lines

BY_A_DERIVATIVE = "log(1 + x) <= x/sqrt(1 + x)"


def nodes(trace):
    return [trace, *[node for part in trace.get("tried", ()) for node in nodes(part)]]


def test_the_trace_names_the_tactic_that_worked_even_if_the_proof_is_cached(pacsym):
    arguments = ("prove", BY_A_DERIVATIVE, "--assume", "x >= 0", "--json")
    assert "trace" not in json.loads(pacsym(*arguments).out)
    trace = json.loads(pacsym(*arguments, "--trace").out)["trace"]
    assert ("monotonicity", "proved") in [(node.get("tactic"), node["result"]) for node in nodes(trace)]
    assert all(part["work"] <= node["work"] for node in nodes(trace) for part in node.get("tried", ()))


def test_tracing_does_not_change_the_proof():
    claim = parse_claim(BY_A_DERIVATIVE, ["x >= 0"])
    plain, traced = (try_to_prove(claim, Context(library_lemmas(), trace=trace)) for trace in (False, True))
    assert dump_proof(plain.proof) == dump_proof(traced.proof)


def test_the_trace_of_a_failure_says_why():
    def lines(*claim):
        context = Context(library_lemmas(), effort=0.01, trace=True)
        return list(trace_lines(try_to_prove(parse_claim(*claim), context).trace))

    assert any(line.endswith("exp(x) <= x: false at a sample point") for line in lines("exp(x) <= x"))
    assert lines("x^y + y^x > 1", ["0 < x < 1", "0 < y < 1"])[1].count("out of work") == 1


def test_check_gives_each_step_its_trace(pacsym, tmp_path):
    path = tmp_path / "t.deriv"
    path.write_text("theorem t\n let x : real\n show 0 < exp(x) + x^2\n")
    (result,) = json.loads(pacsym("check", str(path), "--trace", "--json").out)["results"]
    assert result["steps"][0]["trace"]["result"] == "proved"
