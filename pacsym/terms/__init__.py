"""Immutable terms as written, their domains, printers, and conversion to and from SymPy."""
