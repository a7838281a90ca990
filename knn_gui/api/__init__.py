"""The Python interface, which imports no Qt. docs/python.md says what is public."""
