"""What a result is checked against before it is stored, and what a check can say about it."""
