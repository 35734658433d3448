"""Owners' own editions of a game: their TOML files, the folder that keeps them, and their form.

`document` reads and writes the file, and `form` the fields of its page. Both are pure, and know a game only
by the sections and columns that it declares. `shelf` reads the folder anew at each call, so a file that is
copied there counts at once. Any thread or process may change it, under the data folder's lock.
"""
