"""A fitted k-NN model: the distance, the search, the rule, and the predictor that joins them."""
