"""The rating regulations as whole-number array arithmetic.

The engine reads no files and no clock, and never loops over games. Articles are those of the FIDE
Rating Regulations (Handbook B.02), and RB is the Rapid and Blitz chapter.
"""
