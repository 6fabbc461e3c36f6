"""Exact arithmetic: numbers, zero tests, matrices, the Gram kernel and rounding."""
