"""Approval lines. The search has real ones, as long as can make a difference (`shape`).

Who has been passed is part of a node, and whose turn it is a variable, which is written as a move ends (`turns`).
"""
