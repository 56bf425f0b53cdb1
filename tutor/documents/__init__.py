"""One document model, and the writers that it feeds."""
