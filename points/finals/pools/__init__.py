"""Prize pools: their money, who wins it, and what has been paid."""
