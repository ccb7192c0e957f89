"""What makes a graph a map: its turns, the lines of its streets, and places on them."""
