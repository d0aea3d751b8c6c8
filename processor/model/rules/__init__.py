"""The parts of the rules that a report keeps, and that its explanations quote."""
