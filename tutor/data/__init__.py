"""Samples and summaries, and where they come from."""
