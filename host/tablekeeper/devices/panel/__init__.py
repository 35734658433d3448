"""The pad's buttons and buzzer.

gpiozero reports each edge on a thread of its own, where `buttons` only queues it. The buttons' thread has
`gestures` turn the edges into taps and holds, and calls the listener. The buzzer plays its queue of sounds on
another thread, so no caller waits for a tune.
"""
