"""What both frameworks' stores do, and how they write."""
