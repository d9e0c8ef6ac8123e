"""The reader of the `.deriv` language."""
