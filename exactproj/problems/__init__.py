"""The public functions and their results: read, solve, confirm and, on request, narrate."""
