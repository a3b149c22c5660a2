#!/bin/sh
# Installs a distribution's own build of Redis under the folder $1, without root, and makes $1/redis-server last.
set -u
folder=$1

from_conda_forge() {
  command -v "$1" &&
    rm -rf "$folder/conda" &&
    "$1" create --yes --prefix "$folder/conda" --override-channels --channel conda-forge redis-server &&
    publish conda/bin/redis-server ''
}

# Lists and cache of our own: the system's may be missing or old, and only root can renew them.
own_apt() {
  apt-get -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" -o Debug::NoLocking=true "$@"
}

from_debian() {
  command -v apt-get &&
    rm -rf "$folder/apt" "$folder/debian" &&
    mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial" || return
  # One unreachable source fails the update, though Debian's own may have answered.
  own_apt update
  own_apt install --yes --download-only --reinstall --no-install-recommends redis-server redis-tools || return
  for package in "$folder"/apt/archives/*.deb; do
    dpkg-deb --extract "$package" "$folder/debian" || return
  done
  rm -rf "$folder/apt"
  triplet=$(uname -m)-linux-gnu
  publish debian/usr/bin/redis-server "\$here/debian/usr/lib/$triplet:\$here/debian/lib/$triplet"
}

# $1 is the program, relative to the folder, and $2 is the path of its libraries.
publish() {
  cat >"$folder/candidate" <<SCRIPT &&
#!/bin/sh
here=\${0%/*}
LD_LIBRARY_PATH="$2" exec "\$here/$1" "\$@"
SCRIPT
    chmod +x "$folder/candidate" &&
    "$folder/candidate" --version &&
    mv "$folder/candidate" "$folder/redis-server"
}

from_conda_forge micromamba || from_conda_forge conda || from_debian
