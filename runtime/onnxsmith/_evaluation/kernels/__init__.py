"""What operators compute, in a folder for each domain and in files that are named as the schema's.

A kernel gets its inputs by position, with None for an absent one, and the attributes that it names, with the schema's
defaults applied. It returns a value, or a tuple of them, and never writes to an input. The interpreter casts each
result to the element type that the schema gives it. A kernel whose arrays can far outgrow its inputs reserves them
first.
"""
