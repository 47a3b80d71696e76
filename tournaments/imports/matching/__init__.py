"""Which player or venue a sheet means."""
