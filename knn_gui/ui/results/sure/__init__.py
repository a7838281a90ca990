"""Answering only when sure: the promise, and the rows that it leaves to a person."""
