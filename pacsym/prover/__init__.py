"""Untrusted: finds certificates."""
