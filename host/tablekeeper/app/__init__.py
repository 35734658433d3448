"""Builds the program.

`assembly.open_app` reads the settings, opens the database, and makes one `App` with its tables. Each
`HostedTable` has a loop that owns its match, its seats, and a `Supervisor` that starts and stops its
devices on a thread of its own. Where no real device is configured, the supervisor runs the bench's for a
virtual match, and `virtual_table` supplies the people. The `doctor` checks the devices from outside.

The pages and the commands are given an `App`, and wire nothing themselves.
"""
