# Read by each editor's script, which then runs in a copy of the example.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
manual=$root/docs/editors.md

# Installs conda-forge's packages into .tools/NAME, if they are not there, and puts them on PATH.
need() {
  prefix=$root/.tools/$1
  shift
  [ -d "$prefix/bin" ] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
  PATH=$root/.venv/bin:$prefix/bin:$PATH
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$root/examples" "$scratch/卒業 論文"
cd "$scratch/卒業 論文"
export LC_ALL=C.UTF-8 TENKYO_CACHE_DIR="$scratch/cache" TENKYO_LANGUAGE=en
export XDG_CONFIG_HOME="$scratch/config" XDG_STATE_HOME="$scratch/state"
