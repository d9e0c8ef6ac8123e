"""Searches for likely answers. Nothing here decides a verdict."""
