"""The dated numbers of the rating regulations, read from `config/rules.toml` or a federation's own file."""
