"""Shapes, reading files, data sets, the built-in furniture, and sampling."""
