"""The app: a face on the jobs, served to the browser of this computer only."""
