#!/bin/sh
# Drives the manual's Neovim settings in a headless Neovim, which is installed into .tools/ if it is not there.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
nvim=$root/.tools/nvim/bin/nvim
[ -x "$nvim" ] || micromamba create --quiet --yes --prefix "$root/.tools/nvim" --channel conda-forge nvim=0.12.2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$root/examples" "$scratch/卒業 論文"
cd "$scratch/卒業 論文"
PATH=$root/.venv/bin:$PATH TENKYO_CACHE_DIR=$scratch/cache TENKYO_LANGUAGE=en XDG_STATE_HOME=$scratch/state \
  "$nvim" --clean -n --headless -l "$root/tests/editors/neovim.lua" "$root/docs/editors.md" ||
  { cat "$scratch/state/nvim/lsp.log" >&2; exit 1; }
