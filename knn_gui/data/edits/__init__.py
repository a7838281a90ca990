"""The user's changes to a table, and how they follow it to its next version."""
