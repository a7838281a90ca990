"""What the results pane shows of a predicted number."""
