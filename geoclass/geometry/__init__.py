"""The geometry of point clouds: level sets, alpha shapes, curves and surfaces."""
