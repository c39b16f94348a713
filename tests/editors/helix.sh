#!/bin/sh
# Drives the manual's Helix settings in a terminal that tmux keeps.
. "$(dirname "$0")/common.sh"
need helix helix=25.07.1 tmux
mkdir -p "$XDG_CONFIG_HOME/helix"
sed -n '/^```toml/,/^```$/{/^```/!p}' "$manual" >"$XDG_CONFIG_HOME/helix/languages.toml"

terminal() { tmux -u -S "$scratch/tmux" "$@"; }
trap 'terminal kill-server; rm -rf "$scratch"' EXIT

# expect WHAT PATTERN KEY...
expect() {
  what=$1 pattern=$2
  shift 2
  terminal send-keys "$@"
  for _ in $(seq 300); do
    if terminal capture-pane -p | grep -q "$pattern"; then echo "ok  $what" && return; fi
    sleep 0.2
  done
  terminal capture-pane -p >&2
  echo "Failed: $what" >&2
  exit 1
}

terminal new-session -d -x 150 -y 45 hx draft-ja.md
expect 'the example is marked' '● 4' ''
expect 'the hover shows the evidence' 'Distance' ']d' Space k
expect 'go-to-definition opens the source' 'NOR .*緑のカーテン.md' gd
expect 'the fixes are offered' 'Mark as a quotation' C-o Space a
expect 'quoting and citing removes the mark' '● 3' Enter
