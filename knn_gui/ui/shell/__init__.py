"""The application and the window's frame."""
