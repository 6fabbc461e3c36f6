"""The mathematics, written once for every kind of number. It returns plain records.

A  m×n, any rank      b  m×1       W  positive definite, or None for the identity
G = AᴴWA              c = AᴴWb     s = bᴴWb
C, R  the pivot columns and pivot rows of a matrix; r is its rank
"""
