"""Checked documents to text, LaTeX, Markdown and HTML.

notation   how one format spells a fraction, a root or a matrix
factors    an expression taken apart
scalars    a number or an expression in any notation
values     a matrix, made to fit
terms      terms and claims
layout     displays broken into lines
authored   the author's own mathematics
notes      conditions, and what is not proved
python     a document as a pytest file
writer     the walk over a document, with one subclass for each format
"""
