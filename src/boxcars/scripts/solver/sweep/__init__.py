"""Odds of what a script asks of its pools, without listing the ways that their dice can fall.

A measure is one such question: a count, a total, the longest run, or a whole pool. The `observer`
makes each measure a column of the rows, and finds the next one's odds from the `joint_odds` of all
of them. So a number that is read from a pool and then used on it is guessed, and checked.

Joint odds come from one sweep over the faces. Whatever treats each die by itself is one of the
`views` of the dice. The rest becomes a `machine`, whose `program` steps from face to face on the
counts that the `supplies` of dice give it. `crossing` carries the ways along, and `packing` does so
for many counts at once. With no machine to run, all that is left is `sums`, or the `ranks` that
dice text knows, perhaps once `narrowing` has taken a simple measure out of the way.
"""
