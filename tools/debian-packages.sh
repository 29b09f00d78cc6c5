# Sourced by the scripts beside it. Downloads packages of a newer Debian with an apt state of
# their own, so the system's packages and sources are left as they are.

# use_debian FOLDER ARCHITECTURE SOURCE...: points private_apt at sources such as "deb forky".
use_debian() {
    apt_home=$1
    local architecture=$2 mirror source
    shift 2
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
    mkdir -p "$apt_home"/{lists/partial,cache/archives/partial,none}
    : >"$apt_home/status"
    for source in "$@"; do
        echo "${source% *} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror ${source#* } main"
    done >"$apt_home/sources.list"
    apt_options=(-q -oDir::Etc::SourceList="$apt_home/sources.list" -oDir::Etc::SourceParts="$apt_home/none"
        -oDir::State::Lists="$apt_home/lists" -oDir::State::status="$apt_home/status" -oDir::Cache="$apt_home/cache"
        -oAPT::Architecture="$architecture" -oAPT::Architectures::="$architecture"
        -oAPT::Sandbox::User="$(id -un)" -oDebug::NoLocking=1)
    private_apt update
}

private_apt() {
    apt-get "${apt_options[@]}" "$@" >&2
}

# unpack_packages ROOT PACKAGE...: the packages and all that they depend on.
unpack_packages() {
    local root=$1 package
    shift
    private_apt install -y --download-only --no-install-recommends "$@"
    echo "Unpacking into $root" >&2
    mkdir -p "$root"
    for package in "$apt_home"/cache/archives/*.deb; do dpkg -x "$package" "$root"; done
    rm -rf "$apt_home"
}
