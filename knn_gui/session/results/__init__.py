"""What is worked out from the document, and follows it."""
