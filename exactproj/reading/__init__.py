"""Text, arrays and tables to exact values. Nothing here ever runs its input as code."""
