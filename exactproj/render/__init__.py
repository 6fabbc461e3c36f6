"""Checked documents to text, LaTeX, Markdown, HTML and JSON.

notation   how one format spells a fraction, a root or a matrix
scalars    a SymPy expression in any notation
values     a matrix, made to fit
terms      terms and claims
layout     displays broken into lines
writer     the walk over a document, with one subclass for each format
"""
