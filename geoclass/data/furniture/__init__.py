"""The built-in data set: procedural meshes of ModelNet10's ten classes."""
