"""Functions that call themselves, that choose, or that deal cards one by one.

Such a function is cut into `stages` of one roll or choice each, which become plain Python
(`source`). What is read of the dice is worked out once, apart from the state (`hoisting`). The
states form a `chain`, which is solved exactly, or else `following` goes on until few rolls are
left. A call whose result is more than added to is `nested`. `solving` picks among these.
Beforehand, `cards` and `independence` rewrite a program so that it has fewer states.
"""
