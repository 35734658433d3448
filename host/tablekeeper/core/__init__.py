"""What every package needs: the clock, errors, files, names and words. It imports nothing else of ours.

Whatever a person may read is a `Text`, which is translated only when it is shown. Whatever a person can fix
is a `TablekeeperError` that holds one. Any thread may use all of it.
"""
