"""A league's colours and logo."""
