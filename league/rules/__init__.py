"""A league's rules: the rules file, the dated versions in the database, and the engine that scores by them."""
