"""A desktop tool for k-nearest-neighbor classification and LMNN metric learning."""

__version__ = "0.1.0"
