"""The command line."""

import gc
import os
import sys

_NEED_NO_TIDYING = {"boxcars", "msgspec", "platformdirs", "typing_extensions"}


def main() -> None:
    before = set(sys.modules)
    # Importing makes no garbage worth the time of looking for it, now or at exit.
    gc.disable()
    from boxcars.cli.app import fail, failure_status, run
    from boxcars.cli.context import Context

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    # A stream that was closed, as by `>&-`, is None.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115 (for the whole run)
    ctx = Context()
    try:
        status = run(sys.argv[1:], ctx)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        status = fail(
            f"boxcars met something unexpected ({type(error).__name__}: {error}). Run "
            "'boxcars verify' to check the campaign. Set PYTHONDEVMODE=1 for the details.",
            failure_status(ctx),
            "--json" in sys.argv and not isinstance(error, OSError),
        )
    if status == 0 and _may_leave_at_once(sys.modules.keys() - before):
        os._exit(0)
    gc.freeze()
    sys.exit(status)


def _may_leave_at_once(loaded: set[str]) -> bool:
    """The campaign is closed and the output is flushed, so Python's tidying up only takes time.

    Any other code, such as a rule of someone's own or a profiler, may count on it.
    """
    others = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    return others <= _NEED_NO_TIDYING and not (sys.getprofile() or sys.gettrace())
