"""What a test says of a predicted number."""
