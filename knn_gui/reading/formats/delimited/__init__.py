"""Text with a separator between cells."""
