"""The geometry of point clouds: level sets, alpha shapes, curves and surfaces."""

import geoclass.kernels  # noqa: F401 (it must precede the first kernel)
