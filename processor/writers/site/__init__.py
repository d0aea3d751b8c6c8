"""The website: a few fixed files, and the figures as scripts, since a page opened from disk may load nothing else."""
