"""Changes that reach beyond one month's files: to the register, and ways out of a stale or stopped folder."""
