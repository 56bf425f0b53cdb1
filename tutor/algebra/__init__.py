"""The notation: expression trees, their grammar and printers, arithmetic and proofs."""
