from pacsym.checker.facts import MAX_LATEST, Facts
from pacsym.terms.logic import eq, le, lt
from pacsym.terms.term import app, var

a, b, c, d = map(var, "abcd")


def after(*steps):
    facts = Facts()
    for formula, chain in steps:
        facts = facts.after(formula, chain)
    return set(facts.offered)


def test_a_chain_gives_the_relation_between_its_ends():
    assert lt(a, d) in after((le(a, b), 1), (lt(b, c), 1), (eq(c, d), 1))


def test_nothing_spans_a_failed_link():
    assert after((le(a, b), 1), (None, 1), (le(b, d), 1)) == {le(a, b), le(b, d)}


def test_nothing_spans_a_change_of_direction():
    assert after((le(a, b), 1), (app(">=", b, c), 1)) == {le(a, b), app(">=", b, c)}


def test_a_long_chain_offers_few_facts_and_keeps_its_ends():
    links = [(le(a + k, a + (k + 1)), 1) for k in range(500)]
    offered = after(*links, *[(le(b, b + k), 0) for k in range(20)])
    assert le(a + 0, a + 500) in offered
    assert len(offered) == MAX_LATEST + 1
