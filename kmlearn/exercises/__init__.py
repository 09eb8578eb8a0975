"""Checks for the exercises. `checker` and `attempt` are the machinery; other files are lessons'."""
