"""The five pages. Each answers one question, and does no work while it is not shown."""
