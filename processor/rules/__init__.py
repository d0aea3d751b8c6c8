"""The dated numbers of the rating regulations, from `config/rules.toml` or a federation's file."""
