"""Neighborhood components analysis: a linear map under which a row's random neighbor is likely of its class."""
