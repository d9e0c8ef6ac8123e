"""Floating-point samples that guide the prover and the refuter. Nothing here decides a claim."""
