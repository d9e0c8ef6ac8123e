"""Contexts, their facts, and the ways to rewrite a term and to apply a lemma."""
