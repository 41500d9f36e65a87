"""The command line."""


def main() -> None:
    import gc
    import sys

    # Importing makes no garbage worth the time of looking for it, now or at exit.
    gc.disable()
    from boxcars.cli.app import run

    gc.freeze()
    gc.enable()
    sys.exit(run(sys.argv[1:]))
