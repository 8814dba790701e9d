# shellcheck shell=bash
# What the scripts that test with other people's programs share.

need() {
  local program=$1 package=$2
  command -v "$program" >/dev/null && return
  if [[ $EUID -ne 0 ]] || ! command -v apt-get >/dev/null; then
    echo "$program is missing: install $package" >&2
    exit 1
  fi
  apt-get update -qq
  apt-get install -y -qq "$package"
}

# With only loopback up, nothing that a program tries can leave the machine.
offline() {
  if unshare --net --map-root-user true 2>/dev/null; then
    need ip iproute2
    unshare --net --map-root-user sh -c 'ip link set lo up && exec "$@"' sh "$@"
  else
    echo "No network namespace here: only their settings keep the programs offline." >&2
    "$@"
  fi
}
