"""The loop that owns the match on one table.

Each table has one thread, `TableLoop`, and only that thread touches its `Table`. Readers, buttons, the
camera and pages queue work for it. For each piece of work the loop validates, commits, and only then
publishes a frozen `Snapshot`, from which pages, lights and sounds are drawn whole. Any thread may read the
latest snapshot.

Cards come as arrivals on the pad, or, with a reader at each seat, through `SeatPlay`.

A page may borrow a device under a `Lease`. What that device senses then goes to the page and not to the
match, until the loop ends the lease.
"""
