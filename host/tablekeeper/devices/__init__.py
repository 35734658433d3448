"""The drivers. Each senses or shows, and knows no game and no table."""
