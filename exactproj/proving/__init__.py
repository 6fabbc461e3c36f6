"""The search for a proof or a counterexample. Nothing that it finds is believed until it is checked.

language    statements as people write them, with their most general sizes
spelling    the signs and words of a statement, as tokens
parser      those tokens as terms
sizes       the sizes that those terms must have
rewriting   equations as rules, which take a polynomial to a normal form
chains      those steps as a chain that a person can read
completion  the further equations that follow where two rules overlap
squares     sums of squares
groundwork  what is known so far, and the terms to try
tactics     how each kind of statement is attacked
examples    small matrices that meet the givens
assembling  the facts that were used, in order
guided      chains that are given, with the reason for each link
outcomes    what the search finds
deciding    both searches in turn, each harder than before
"""
