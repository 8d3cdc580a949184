"""Providers of live scores."""
