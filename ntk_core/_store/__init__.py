"""The public ways in: `Store`, and the bare parts that it is made of."""
