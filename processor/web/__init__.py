"""The app: web pages over the jobs, served only to this computer's browser."""
