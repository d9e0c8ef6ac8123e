"""From TeX and Markdown files to tokens, with macros expanded. TeX is never run."""
