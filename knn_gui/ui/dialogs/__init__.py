"""The dialogs that ask how to read a file."""
