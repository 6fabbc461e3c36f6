"""Checked derivations as documents and files."""
