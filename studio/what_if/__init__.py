"""What if: the plan’s form, and the results of simulating it."""
