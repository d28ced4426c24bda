"""Models and phrase tables on disk. Opening a file runs none of its contents.

`description` turns a model into plain values and arrays, and `files` keeps those in an archive.
`phrase_tables` extends other toolkits' tables. `atomic` writes a file whole or not at all.
"""
