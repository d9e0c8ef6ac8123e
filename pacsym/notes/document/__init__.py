"""From tokens to a tree of sections, theorems, proofs and sentences."""
