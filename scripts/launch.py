"""What run.cmd and run-tests.cmd do on Windows. setup.sh does the same for other systems."""

import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path
from zlib import crc32

ROOT = Path(__file__).absolute().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "Scripts" / "python.exe"

# Among the other tests are some that need a browser, or POSIX terminals or signals.
CORE_TESTS = [
    *["dice", "notation", "scripts", "odds", "kit", "rules", "rulefiles", "library", "fight"],
    *["between_fights", "tables", "campaign", "exchange", "cli", "games", "anydice"],
]
# One needs a POSIX terminal. The other draws plots, with a NumPy that cannot start under Wine 8.
LEFT_OUT = ("tests/cli/test_terminal.py", "tests/cli/test_lab.py")


def has_pip():
    try:
        return subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode == 0
    except OSError:
        return False


def set_up(extra=""):
    """Install boxcars, or what an extra adds, into .venv: once for each change to the pins."""
    stamp = VENV / f"installed-{extra or 'base'}"
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = f"{ROOT} {crc32(pins)} {sys.base_prefix}".encode()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up boxcars in .venv (once; a minute or two)...", file=sys.stderr, flush=True)
    if not has_pip() and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit(f"Could not make {VENV}. Delete it, or move the checkout to a folder of your own.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = project["optional-dependencies"][extra] if extra else ["-e", "."]
    log = VENV / "install.log"
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-c", "constraints.txt"]
    pip.append("--no-compile")  # Small files are slow to write here, and most are never imported.
    with log.open("wb") as file:
        failed = subprocess.call([*pip, *needed], cwd=ROOT, stdout=file, stderr=file)
    if failed:
        print(*log.read_text(errors="replace").splitlines()[-20:], sep="\n", file=sys.stderr)
        sys.exit(f"The install failed. The whole log is in {log}.")
    stamp.write_bytes(wanted)


def hand_over(*words, **details):
    """Ctrl-C reaches the program too, and it alone decides what that means."""
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PYTHON, *words], **details)


def boxcars(words):
    set_up()
    if "discord" in words:
        set_up("discord")
    if any(word.partition("=")[0] == "--plot" for word in words):
        set_up("plot")
    # -P keeps the current folder's files from being imported.
    return hand_over("-P", "-m", "boxcars", *words)


def tests(words):
    set_up()
    set_up("test")
    named = any((ROOT / word.partition("::")[0]).exists() for word in words)
    paths = [] if named else [f"tests/{name}" for name in CORE_TESTS]
    paths += [f"--ignore={path}" for path in LEFT_OUT]
    # The tests read their own files as UTF-8.
    environment = os.environ | {"PYTHONUTF8": "1"}
    return hand_over(
        "-m", "pytest", "-q", "-m", "not posix", *paths, *words, cwd=ROOT, env=environment
    )


if __name__ == "__main__":
    sys.exit({"boxcars": boxcars, "tests": tests}[sys.argv[1]](sys.argv[2:]))
