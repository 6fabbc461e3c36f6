"""Tables as people save them. Polars does the parsing, and is imported only from here.

layout     where the header and the data are, and how cells are separated
sources    delimited text, spreadsheets, Parquet and data frames, as batches of cells
cells      cells to exact numbers
dates      cells to days
columns    the columns that a fit asks for
matrices   a whole table as a matrix
"""
