"""The formula graph, the two engines, and the working and derivations made from them."""
