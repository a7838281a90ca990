"""Rows with no class: what is similar, what to ask about, what is guessed, and how right the guesses are."""
