"""Working out what a student did: verdicts on numbers, formulas and proofs."""
