"""The ways in: files, tables and NetworkX graphs."""
