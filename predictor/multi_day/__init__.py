"""Forecasts of a Test, or of any match with two innings a side."""
