"""The command line."""


def main() -> None:
    import gc
    import sys

    # Importing makes no garbage worth the time of looking for it, now or at exit.
    gc.disable()
    from boxcars.cli.app import fail, run

    gc.freeze()
    gc.enable()
    try:
        status = run(sys.argv[1:])
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        status = fail(
            f"boxcars met something unexpected ({type(error).__name__}: {error}). Run "
            "'boxcars verify' to check the campaign. Set PYTHONDEVMODE=1 for the details.",
            1,
            "--json" in sys.argv and not isinstance(error, OSError),
        )
    sys.exit(status)
