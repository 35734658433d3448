"""The pages and the HTTP interface.

A request gets the `App` and its table from `context`. It reads that table's latest snapshot, and asks the
table's loop for any change. An `async def` route runs on the server's event loop and must not block; a plain
`def` runs on a pool of threads. The only state here is that of pages in use, in `sessions`, and the live
page as last drawn, in `live`.
"""
