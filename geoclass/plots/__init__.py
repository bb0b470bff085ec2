"""The figures of the book. Plots draw what they are handed."""
