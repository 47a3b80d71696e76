"""The shapes in which people keep results. `known` lists them."""
