"""Working out who qualifies in one period: what goes into its race, and the seats that come out."""
