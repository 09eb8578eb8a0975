"""The few compiled inner loops. Everything above this folder is plain NumPy."""
