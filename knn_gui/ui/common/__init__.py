"""What the panels share: colors, symbols, wording and small widgets."""
