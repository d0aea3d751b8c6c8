"""A site is the folder of pages that Vega or Sevilla writes, which shows one event many times.

`finder` recognises the folders, `grouping` sorts their views into events, `ballot` settles what the
views disagree on, `merging` makes one event of them, and `joining` runs it all.
"""
