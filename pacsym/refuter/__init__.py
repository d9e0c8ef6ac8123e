"""Untrusted: finds, confirms, shrinks and describes witnesses."""
