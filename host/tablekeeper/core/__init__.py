"""What every package needs: the clock, errors, files, names and words. It imports nothing else of ours."""
