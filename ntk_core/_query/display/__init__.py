"""How results look, in Jupyter and in a terminal."""
