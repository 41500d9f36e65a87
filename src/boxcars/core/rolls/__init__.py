"""Rolling dice text and scripts, saving them, and aiming them at a target."""

from typing import Annotated

from boxcars.kit import Arg

LONGEST_TEXT = 10_000
Let = Annotated[list[str] | None, Arg("Set a script's inputs, as in n=5.", rare=True)]
