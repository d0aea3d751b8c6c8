"""Sees that one event is not rated twice under two spellings of its players.

`repeats` knows an event again by who played whom, so it is blind to a copy whose players were all
taken for other people. Twins are two events of one month that may be such copies. `patterns` finds
games that are alike but for their players, `pairs` picks the twins, and `settling` asks about them
and acts on the answers.
"""
