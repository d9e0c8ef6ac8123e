"""Each law takes a term one step towards its normal form."""
