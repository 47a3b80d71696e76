"""Bounties that place themselves: who wears each, and what to say when that changes."""
