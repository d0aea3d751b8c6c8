"""Changes beyond one month's files: to the register, and to mend a stale or stopped folder."""
