"""The table of methods, the protocols that they run under, and the records that they leave."""
