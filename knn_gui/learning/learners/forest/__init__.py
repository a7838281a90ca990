"""Breiman's proximity: two rows are as far apart as the share of a random forest's trees that separate them."""
