"""Turns what the files say into one resolved month.

It settles dates, rating types, the opening lists, who is who, and which games were rated before.
"""
