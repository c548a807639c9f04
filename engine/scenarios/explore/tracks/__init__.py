"""Tracks. A node is the top level's place alone, and where each track stands is held by variables (`whereabouts`).

So one try of a track's move stands for wherever the others are, and the work is their sum. A try has only the levels
that its move can touch (`shape`, `recording`). What is left to do in others at that instant is the node's `agenda`.
The timers of different levels are taken to fall due in any order, which can only add runs.
"""
