"""The jobs that work on a federation's folder, for its commands and the app alike."""
