# shellcheck shell=bash disable=SC2034
# The tools that .ci/run uses, as conda-forge packages, and how it gets them. Dependabot does not update these.

golangci_lint=golangci-lint=2.12.2
actionlint=actionlint=1.7.12
shellcheck=shellcheck=0.11.0
oldest_git=git=2.39.2
current_git=git=2.56.0

tools_dir=${XDG_CACHE_HOME:-$HOME/.cache}/backport-action-ci

fail() {
	echo "error: $*" >&2
	exit 1
}

# use_tools puts packages first on PATH. Each is installed once, in a folder of its own.
use_tools() {
	local package prefix
	for package; do
		prefix=$tools_dir/${package/=/-}
		if [[ ! -e $prefix/.complete ]]; then
			command -v micromamba >/dev/null || fail "this step needs $package. Install micromamba, which then fetches it"
			echo "Installing $package in $prefix"
			rm -rf "$prefix"
			micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package"
			touch "$prefix/.complete"
		fi
		PATH=$prefix/bin:$PATH
	done
}

# use_buildah installs a system package only on a CI machine, never on a contributor's.
use_buildah() {
	if command -v buildah >/dev/null; then
		return
	fi
	[[ ${CI:-} == true && $EUID -eq 0 ]] || fail "this step needs a Docker engine or buildah. Start the one, or install the other"
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends buildah
}
