"""The exact odds of a script.

`lowering` makes a script into functions with no inputs, and `usage` finds what is read of each
name. `compiler` turns each function into `steps`, which run on every case at once, as `rows` of a
table. A pool stays unrolled until it is measured (the `sweep` package), and a function
that calls itself or chooses is solved as a whole (the `loops` package).
"""
