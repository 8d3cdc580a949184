"""Forecasts: features, ratings, models, training and backtests."""
