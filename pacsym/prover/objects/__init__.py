"""Proofs about sets, maps and distributions. What is left, about numbers, goes to the other tactics."""
