#!/bin/sh
# Drives the manual's Emacs settings in batch mode.
. "$(dirname "$0")/common.sh"
need emacs emacs=30.2
emacs --quick --batch --load "$root/tests/editors/emacs.el" "$manual"
