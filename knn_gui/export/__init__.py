"""What is handed over: sheets, the command, a notebook, and a model in words. No Qt."""
