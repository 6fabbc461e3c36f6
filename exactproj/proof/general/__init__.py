"""Statements about matrices of every size.

algebra     terms expanded into words of letters that do not commute
rules       what may be deduced from what
theorems    a proof, checked step by step
instances   a counterexample, checked on its numbers
"""
