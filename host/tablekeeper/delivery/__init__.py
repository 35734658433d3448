"""The camera referee of a carry."""
