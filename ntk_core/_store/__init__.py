"""What both frameworks' stores do."""
