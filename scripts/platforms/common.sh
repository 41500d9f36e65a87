# Sourced by the scripts in this folder, which are for Debian. What they fetch is kept in $cache.
root=$(cd "$(dirname "$0")/../.." && pwd)
cache=${PLATFORMS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/boxcars-platforms}
mkdir -p "$cache"
PYTHONS="3.11 3.12 3.13 3.14 3.15" # Those that we claim, oldest first.
unset PYTHONPATH BOXCARS_CAMPAIGN
. "$root/scripts/setup.sh"

# from_debian PACKAGE...: install them, unless all are there.
from_debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    if [ "$(id -u)" != 0 ]; then
        echo "First run: sudo apt-get install --no-install-recommends $*" >&2
        exit 1
    fi
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "$@"
}

# from_conda_forge NAME ARGUMENT...: make the environment $cache/NAME, unless it is there.
from_conda_forge() {
    prefix=$cache/$1
    shift
    [ -f "$prefix/conda-meta/history" ] && return
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba, to fetch from conda-forge: $*" >&2
        exit 1
    fi
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@"
}

# copy_checkout DIR: the checkout as it stands. A .venv that is in DIR is kept.
copy_checkout() {
    mkdir -p "$1"
    find "$1" -mindepth 1 -maxdepth 1 ! -name .venv -exec rm -rf {} +
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --null --ignore-failed-read -T - -cf - | tar -C "$1" -xf -
}
