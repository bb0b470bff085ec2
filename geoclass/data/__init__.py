"""Shapes, reading files, data sets, the built-in furniture, and sampling."""

import geoclass.kernels  # noqa: F401 (it must precede the first kernel)
