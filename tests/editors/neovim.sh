#!/bin/sh
# Drives the manual's Neovim settings in a headless Neovim.
. "$(dirname "$0")/common.sh"
need nvim nvim=0.12.2
nvim --clean -n --headless -l "$root/tests/editors/neovim.lua" "$manual" ||
  { cat "$XDG_STATE_HOME/nvim/lsp.log" >&2; exit 1; }
