"""The JSON form of a derivation. docs/certificates.md gives the format.

schema     the tag and the fields of each node
flat       the facts as three tables
writing    a checked document as JSON
inferred   the p-values and intervals, which no claim covers
decoding   JSON as a document, which is not yet believed
verifying  `verify`: the checker's verdict on a file
version1   the migration of older files
laws       the general identities of those files, as theorems
"""
