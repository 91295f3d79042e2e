#!/bin/sh
# Installs a standalone archive of Pagehand: sh install.sh <URL or file> [prefix]
# The checksum is read from the same place, with .sha256 added. The prefix is ~/.local by default.
set -eu
fail() { echo "install.sh: $1" >&2; exit 1; }

[ $# -ge 1 ] && [ $# -le 2 ] || { echo "usage: sh install.sh <URL or file> [prefix]" >&2; exit 2; }
mkdir -p "${2:-$HOME/.local}/bin" "${2:-$HOME/.local}/lib"
prefix=$(cd "${2:-$HOME/.local}" && pwd)
# Beside its destination, so that the last step is a rename and a failure leaves the old version working.
work=$(mktemp -d "$prefix/lib/.pagehand.XXXXXX")
trap 'rm -rf "$work"' EXIT

get() {
  case $1 in
    http://* | https://*) curl -fsSL "$1" -o "$2" ;;
    *) cp "$1" "$2" ;;
  esac || fail "cannot read $1"
}
get "$1" "$work/archive"
get "$1.sha256" "$work/sum"
if command -v sha256sum >/dev/null; then actual=$(sha256sum <"$work/archive"); else actual=$(shasum -a 256 <"$work/archive"); fi
[ "${actual%% *}" = "$(cut -c1-64 "$work/sum")" ] || fail "$1 does not match its checksum; fetch it again"

tar -xzf "$work/archive" -C "$work" 2>"$work/said" || fail "cannot unpack $1: $(grep -m1 . "$work/said")"
"$work/pagehand/bin/pagehand" --version >/dev/null 2>&1 || fail "$1 is not an archive for $(uname -sm)"
[ ! -e "$prefix/lib/pagehand" ] || mv "$prefix/lib/pagehand" "$work/old"
mv "$work/pagehand" "$prefix/lib/pagehand"
ln -sf "$prefix/lib/pagehand/bin/pagehand" "$prefix/bin/pagehand"
echo "installed $prefix/bin/pagehand"
"$prefix/bin/pagehand" install || echo "Pagehand is installed; see above for what it still needs." >&2
case :$PATH: in *":$prefix/bin:"*) ;; *) echo "add $prefix/bin to your PATH" ;; esac
