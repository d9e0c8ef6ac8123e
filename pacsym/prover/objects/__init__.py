"""Proofs about sets, maps and distributions. What is left once they are peeled off goes to the other tactics."""
