# Source this from the repository's root before `npm run test:tools`. It installs the real tools from conda-forge
# into .ci/tools, once, and Debian's Chromium if there is none. It keeps whatever is started afterwards away from AWS.

tools="$PWD/.ci/tools"

# Usage: conda_environment NAME PACKAGE...
conda_environment() {
  local folder="$tools/$1"
  shift
  [ "$(cat "$folder/.packages" 2>/dev/null)" = "$*" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to install $*, and it is not on PATH. See https://mamba.readthedocs.io." >&2
    echo "The tests that need only Node run with: npm test" >&2
    return 1
  fi
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" || return
  echo "$*" >"$folder/.packages"
}

debian_chromium() {
  command -v chromium >/dev/null && return
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo --non-interactive)
  command -v apt-get >/dev/null &&
    "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-liberation &&
    return
  echo "The test of the report's page needs chromium on PATH, and apt-get could not install it." >&2
  echo "Install it yourself (on Debian: sudo apt-get install chromium), and try again." >&2
  return 1
}

debian_chromium || return
conda_environment tofu opentofu=1.11 terraform-provider-aws=6.46 || return
conda_environment python moto=5.1 jsonpath-ng cfn-lint=1.47 || return
conda_environment aws awscli=2 || return
conda_environment actions actionlint=1.7 shellcheck || return
conda_environment node24 nodejs=24 || return

# Only these go on PATH: the environments also hold a python and a node of their own.
mkdir -p "$tools/bin"
ln -sf "$tools/tofu/bin/tofu" "$tools/python/bin/moto_server" "$tools/aws/bin/aws" "$tools/bin/"
ln -sf "$tools/actions/bin/actionlint" "$tools/actions/bin/shellcheck" "$tools/bin/"
# conda-forge's launcher names a module that cfn-lint no longer has.
cat >"$tools/bin/cfn-lint" <<LAUNCHER
#!/bin/sh
exec "$tools/python/bin/python" -W ignore -c 'from cfnlint.runner import main; main()' "\$@"
LAUNCHER
chmod +x "$tools/bin/cfn-lint"

export PATH="$tools/bin:$PATH"
export NODE24="$tools/node24/bin/node"
export TOFU_PLUGINS="$tools/tofu/plugins"

unset AWS_PROFILE AWS_SESSION_TOKEN
export AWS_ACCESS_KEY_ID=testing AWS_SECRET_ACCESS_KEY=testing AWS_REGION=us-east-1
export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null
export AWS_ENDPOINT_URL=http://127.0.0.1:1 AWS_EC2_METADATA_DISABLED=true CDK_DISABLE_CLI_TELEMETRY=true
