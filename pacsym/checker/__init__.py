"""Gives each step of a derivation its verdict."""
