"""Sees that no game is rated twice, by recognising an event again from its games.

Each copy of an event is a submission, whether it came this month or in an earlier one. `screening`
picks the pairs of submissions that are worth comparing, `overlap` lines up their games, `verdicts`
weighs the evidence, and `settling` acts on the verdicts and on the officer's decisions.
"""
