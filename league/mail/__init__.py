"""Email: the outbox, sending from it, and unsubscribing. docs/server/email.md describes it for operators."""
