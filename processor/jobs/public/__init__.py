"""Makes what may go out, from the reports alone."""
