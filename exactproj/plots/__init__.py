"""Pictures. They are drawn in floating point, from exact results; matplotlib is imported only here."""
