"""The camera referee of a carry.

`carry` is the referee itself: a pure `step(carry, observation)`, with no clock, device or table.
`mishaps` tells it a fall from a stack.

On the camera's thread, `camera_station` keeps the camera running, and `frame_judge` turns its frames into
observations, judging each still scene once. On the loop's thread, `watcher` follows the match, steps the
carry, keeps its `notes` on disk, and shows the table the `view` of it. The two threads share only frozen
values. The table answers the buttons from that view, and knows nothing else of this package.
"""
