"""No game is rated twice: knows an event again by its games, in this month or an earlier one."""
