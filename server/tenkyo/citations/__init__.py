"""The cited passage, and whether it backs the claim."""
