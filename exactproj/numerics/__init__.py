"""Floating-point solvers, judged against exact answers.

precisions  the formats that a solver works in
reading     what a solver was given and what it returned, as the numbers that it saw
backward    the backward error
spectra     what the conditioning makes of it, and what a solver may cut off
verdicts    whether the answer for one right side is stable
causes      the slips that can be shown to give an answer
digits      the correct digits of each entry
auditing    `audit`, which puts these together
factors     the errors of a QR factorisation or an SVD
hard        problems that tell solvers apart
folders     those problems as files, and a folder of results in one table
"""
