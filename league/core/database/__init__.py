"""Working with the database itself: bulk writes, prepared queries, locks, waiting and snapshots."""
