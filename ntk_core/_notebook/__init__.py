"""How things look: in Jupyter, in a terminal, and while they take long."""
