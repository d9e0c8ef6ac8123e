"""What a search carries: its budget, its lemmas, its scopes, and the registry of its tactics."""
