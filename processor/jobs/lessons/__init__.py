"""Teaching a table: trying a lesson, saving it, and forgetting it."""
