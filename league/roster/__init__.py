"""Finding, adding and suspending players, and finding and adding venues."""
