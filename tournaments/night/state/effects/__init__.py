"""What each kind of stored step does to a game. Each function changes the state and returns the step in words."""
