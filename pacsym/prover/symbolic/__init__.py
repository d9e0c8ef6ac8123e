"""Pure functions on terms and on proofs. They know no facts and spend no budget."""
