"""The pages about the register of people."""
