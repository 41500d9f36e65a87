"""The command line."""


def main() -> None:
    import sys

    from boxcars.cli.app import run

    sys.exit(run(sys.argv[1:]))
