# Sourced by ./run, ./run-tests and benchmarks/run, with $root set to the checkout.

find_python() {
    for candidate in ${PYTHON:-} python3 python python3.14 python3.13 python3.12 python3.11; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "boxcars needs Python 3.11 or newer. Install it, or name it in \$PYTHON." >&2
    return 1
}

# make_venv DIR: create the environment unless a working one is there.
make_venv() {
    [ -x "$1/bin/python" ] && [ -x "$1/bin/pip" ] && return
    python=$(find_python) || exit 1
    "$python" -m venv --clear "$1" >&2 && return
    echo "Could not make $1. On Debian or Ubuntu, install python3-venv." >&2
    exit 1
}

# set_up [EXTRA]: install boxcars into .venv at the pinned versions, once for each change to them.
set_up() {
    stamp="$root/.venv/installed-${1:-base}"
    wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
    [ -x "$root/.venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    echo "Setting up boxcars in .venv (once; about a minute)..." >&2
    make_venv "$root/.venv"
    if ! (cd "$root" && .venv/bin/python -m pip install --disable-pip-version-check \
        -c constraints.txt -e ".${1:+[$1]}") >"$root/.venv/install.log" 2>&1; then
        tail -n 20 "$root/.venv/install.log" >&2
        echo "The install failed. The whole log is in .venv/install.log." >&2
        exit 1
    fi
    echo "$wanted" >"$stamp"
}
