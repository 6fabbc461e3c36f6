"""Tables as people save them. Polars does the parsing, so this package is imported only when it is needed.

Three rules hold throughout. Every line is used or accounted for. Where two readings differ and the file does
not settle it, both are named and neither is taken. A number means the same as in any other container.

table      what every table offers: batches of cells, and an account of how they were read
sources    a path, a stream or a frame, opened as a table
workbooks  a sheet as text
frames     pandas, polars and NumPy
delimited  text, a chunk at a time
records    its lines, and the separator between its cells
layout     where its header and its first row are
head       what its first lines settle, and an account of it
endings    where its last row is
cells      cells to exact numbers
dates      cells to days
factors    cells to levels
naming     the columns that a fit asks for
matrices   a whole table as a matrix
"""
