"""Proves what an answer asserts, as theorems of the kernel."""
