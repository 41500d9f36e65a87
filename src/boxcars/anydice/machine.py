"""What the Python that is written for a program runs on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from boxcars.anydice import operators
from boxcars.anydice.dice import EMPTY, AnyDie
from boxcars.anydice.library import LIBRARY
from boxcars.anydice.limits import BIG, MAX_CALLS, Meter, too_big
from boxcars.anydice.scopes import Borrowing
from boxcars.anydice.tree import Construct
from boxcars.anydice.writer import BITS, PythonWriter, Types, python_name
from boxcars.odds.budget import OverBudget
from boxcars.text import near

_HELPERS = (
    "as_die binary condition count die length negative number opposite paid passes pick repeat "
    "roll sequence span total unset"
)


class Machine:
    """`era` changes with each setting or definition, after which no earlier call's result holds."""

    def __init__(self, text: str, program: Construct, meter: Meter) -> None:
        self.meter = meter
        self.ops = operators.Operators(text, meter)
        self.borrowing = Borrowing(program, meter)
        self.era = 0
        self.depth = 10
        # The functions that change a parameter while they are called for each roll of some dice.
        self.reassigning: set[str] = set()
        self.routine: Callable[[str], Any] = lambda shape: None
        self.names: dict[str, Any] = {name: getattr(self.ops, name) for name in _HELPERS.split()}
        self.names |= {"__builtins__": {"type": type, "int": int, "tuple": tuple, "len": len}}
        self.names |= {"divide": operators.divide, "power": operators.power, "ops": self.ops}
        self.names |= {"least": -BIG, "most": BIG, "too_big": too_big}
        self.names |= {"empty": EMPTY, "too_deep": self._too_deep}
        self._evaluators: dict[object, Callable[..., Any]] = {}

    def writer(self, types: Types) -> PythonWriter:
        return PythonWriter(self.borrowing, self.meter, types)

    def function(
        self, writer: PythonWriter, given: Sequence[str], carried: Sequence[str] = ()
    ) -> Callable[..., Any]:
        """It takes the room for calls and the `given` names.

        With `carried` names, the room comes with a list of their values, which it keeps up to date.
        """
        for shape in writer.called:
            self.names[python_name(shape)] = self.routine(shape).call
            if shape in LIBRARY:
                self.names[f"body_{python_name(shape)}"] = LIBRARY[shape].body
        lines = [f"def run(room, {', '.join(given)}):"]
        lines += [f" {name} = None" for name in writer.assigned.difference(given)]
        if carried:
            names = "".join(f"{name}, " for name in carried)
            lines += " room, kept = room", f" {names} = kept", " try:"
            lines += *writer.lines, " finally:", f"  kept[:] = {names}"
        else:
            lines += " if 1:", *writer.lines
        try:
            code = compile("\n".join(lines), "<anydice>", "exec")
        except (SyntaxError, MemoryError, RecursionError):
            raise OverBudget("its brackets and branches are nested too deeply") from None
        exec(code, self.names)
        run: Callable[..., Any] = self.names.pop("run")
        return run

    def evaluate(self, expressions: Sequence[Construct], values: Mapping[str, Any]) -> Any:
        """The values of some expressions that call no function."""
        types = {name: BITS[type(value)] for name, value in values.items()}
        key = *expressions, *types.items()
        if key not in self._evaluators:
            writer = self.writer(types)
            codes = [writer.value(expression).code for expression in expressions]
            writer.lines.append(f"  return [{', '.join(codes)}]")
            self._evaluators[key] = self.function(writer, list(values))
        return self._evaluators[key](0, *values.values())

    def _too_deep(self) -> AnyDie:
        if self.depth > MAX_CALLS:
            raise OverBudget(f"its calls go more than {MAX_CALLS:,} deep")
        return EMPTY

    def no_function(self, shape: str, at: int) -> NoReturn:
        if shape in self.borrowing.definitions:
            self.ops.refuse(f"[{shape}] is not defined yet. Move its definition above this.", at)
        close = near(shape[:200], [*self.borrowing.definitions, *LIBRARY])
        advice = f"Did you mean [{close}]?" if close else "Define it first, with 'function:'."
        self.ops.refuse(f"There is no function [{shape[:200]}]. {advice}", at)
