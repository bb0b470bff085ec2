"""Classifying 3D objects with geometry and deep learning."""
