"""Logins: who may give whom a role, one-time links, and the pages outside the admin."""
