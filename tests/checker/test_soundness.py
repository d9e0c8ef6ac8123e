"""Seeded samples of the two long runs in tests/benchmarks."""

from collections import Counter

from tests.benchmarks import campaign, mutation


def test_no_generated_claim_gets_a_false_proof():
    results = {seed: campaign.examine(seed) for seed in range(100)}
    assert [(seed, remark) for seed, (_, result, remark) in results.items() if result == "FALSE PROOF"] == []
    assert sum(result == "proved" for _, result, _ in results.values()) >= 10


def test_the_campaigns_judge_sees_small_faults():
    spoilt = [claim for claim in map(campaign.generate, range(120)) if claim.spoiling in ("hair", "hole")]
    assert sum(bool(campaign.judge(claim)) for claim in spoilt) > len(spoilt) / 2


def test_no_mutant_is_both_proved_and_falsified(shipped_results):
    mutants = mutation.sample(shipped_results, 12, seed=0)
    results = [mutation.examine(mutant, effort=0.03) for mutant in mutants]
    assert [mutant for mutant, result in zip(mutants, results, strict=True) if result == "BOTH"] == []
    assert Counter(results)["falsified"] >= 2


def test_numpy_passes_the_true_claims_on_vectors_and_sees_through_near_misses():
    claims = [campaign.generate(seed, "vectors") for seed in range(80)]
    near = [bool(campaign.judge(claim)) for claim in claims if claim.spoiling == "near miss"]
    assert not any(campaign.judge(claim) for claim in claims if claim.spoiling in ("none", "expanded"))
    assert sum(near) > 0.75 * len(near)
