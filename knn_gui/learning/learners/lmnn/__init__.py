"""Large-margin nearest neighbor metric learning, solved to a proven optimum."""
