"""The formats in which an exam is written, one a module."""
