"""Markdown, Quarto, R Markdown and MyST, as the tokens that the same notes would have in LaTeX."""
