"""What a host can do. Each action is checked against the rules, and says which step to store."""
