"""Rules as plain values, and scoring a game or an event by them. There is no Django and no I/O here."""
