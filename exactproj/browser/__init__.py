"""The engine's side of the web page. Text goes in, and HTML or JSON comes out.

forms     the fields of each topic, from its record
posing    the text of those fields, as a solved problem
pictures  a scene as plain numbers
serving   the answer to each request of the page
"""
