#!/bin/sh
# Usage: need.sh cc65|fceux|nestopia|node|chromium|venv ...
# Installs each missing program with the system's package manager, printing the commands.
set -eu

as_root() {
    [ "$(id -u)" -eq 0 ] || set -- sudo "$@"
    shown "$@"
}

shown() {
    echo "+ $*"
    "$@"
}

have() {
    # Debian keeps FCEUX in its games folder, which root's PATH lacks.
    (PATH="$PATH:/usr/games" && command -v "$1" >/dev/null)
}

install() {
    if have apt-get; then
        # One unreachable source fails the update, but the package may come from another.
        as_root apt-get update -qq || true
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1"
    elif have dnf; then
        as_root dnf install -y "$1"
    elif have zypper; then
        as_root zypper --non-interactive install "$1"
    elif have pacman; then
        as_root pacman -S --needed --noconfirm "$1"
    elif have brew; then
        shown brew install "$1"
    else
        echo "No known package manager: install $1 yourself, then try again." >&2
        exit 2
    fi
}

python=${PYTHON:-python3}
for wanted; do
    case $wanted in
    cc65) { have ca65 && have ld65; } || install cc65 ;;
    fceux) have fceux || install fceux ;;
    nestopia) ls /usr/lib/*/libretro/nestopia_libretro.so >/dev/null 2>&1 || install libretro-nestopia ;;
    node) { have node && have npm; } || install npm ;;
    chromium) have chromium || install chromium ;;
    venv)
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
            echo "Python 3.11 or later is needed. Name one with: make PYTHON=python3.11" >&2
            exit 2
        }
        "$python" -c 'import ensurepip' 2>/dev/null || install python3-venv
        ;;
    *)
        echo "need.sh does not know $wanted" >&2
        exit 2
        ;;
    esac
done
