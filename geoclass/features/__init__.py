"""Representations of a point cloud: point selections and the feature matrix."""
