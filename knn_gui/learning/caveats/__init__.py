"""What can make a score wrong."""
