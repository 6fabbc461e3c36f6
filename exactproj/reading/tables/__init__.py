"""Tables as people save them. Polars does the parsing, and is imported only from here.

table      what every table offers: batches of cells
sources    files, spreadsheets, Parquet and data frames, opened as tables
delimited  text, a chunk at a time
layout     where its header and data are, and how cells are separated
cells      cells to exact numbers
dates      cells to days
columns    the columns that a fit asks for
matrices   a whole table as a matrix
"""
