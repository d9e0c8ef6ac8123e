"""The plans of the finite checks: one module a topic, one function a check."""
