"""Writes notes as a `.deriv` file, and a `.deriv` file as LaTeX."""
