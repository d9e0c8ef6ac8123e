"""Untrusted: finds certificates and witnesses."""
