"""The `tablekeeper` command.

`main` imports only the module of `commands` that was asked for, and runs it on the main thread. A command
raises `TablekeeperError` for whatever a person can fix, and `main` words it and sets the exit code. Results
go to standard output, and all else through `console` to standard error. SIGTERM acts as Ctrl-C.
"""
