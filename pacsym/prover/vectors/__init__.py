"""Proofs about vectors and matrices, for every size. Inner products become unknown numbers."""
