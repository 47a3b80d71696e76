"""Who may see and do what: scopes, roles, one-time links and privacy."""
