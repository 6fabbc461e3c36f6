"""Checked documents to text, LaTeX, Markdown and HTML.

style           the few things that books disagree on
boxes           set mathematics that knows its width
notation        how one format spells a fraction, a root or a matrix
latex_notation  the same for LaTeX, with latex_words for its text
names           what each name is called on the page
factors         an expression taken apart
scalars         a number or an expression in any notation
values          a matrix, made to fit
terms           terms and claims
layout          displays broken into lines
proofs          a general statement and its proof, in words
authored        the author's own mathematics
notes           conditions, and what is not proved
source          an expression as text that can be read back
python          a document as a pytest file, with python_terms for its assertions
writer          the walk over a document; text, latex, markdown and html each have a subclass, and pdf runs TeX
"""
