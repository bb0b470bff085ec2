"""Networks, one a file, and the one loop that trains them."""
