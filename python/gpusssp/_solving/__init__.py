"""The solver, and what stands between it and the binding."""
