#!/usr/bin/env bash
# Gradescope runs this once, as /autograder/source/setup.sh. It installs into ../runtime only.
set -euo pipefail
umask 022

source=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(dirname "$source")
runtime=$root/runtime
wanted=$(cat "$source/python-version")
mkdir -p "$runtime"

suits() {
    "$1" -c "import ensurepip, sys
sys.exit(sys.version_info < (${wanted/./, }, 0, 'final'))" 2>/dev/null
}

python=
for candidate in "python$wanted" python3; do
    if suits "$candidate"; then
        python=$candidate
        break
    fi
done
if [[ -z $python ]]; then
    # Ubuntu 22.04 has Python 3.10, and only a release candidate of 3.11. uv fetches a build.
    python3 -m pip install --quiet --upgrade --target "$runtime/uv" uv
    export UV_PYTHON_INSTALL_DIR=$runtime/python
    "$runtime/uv/bin/uv" python install --no-bin "$wanted"
    python=$("$runtime/uv/bin/uv" python find --managed-python "$wanted")
fi

"$python" -m venv "$runtime/venv"
"$runtime/venv/bin/python" -m pip install --quiet --requirement "$source/requirements.txt"

# Students' code may read the runtime, so the package goes there and the solutions do not.
mkdir -p "$runtime/lib"
cp -R "$source/lib/." "$runtime/lib"
chmod -R a+rX "$runtime/lib"
chmod go-rwx "$source"
if [[ $root == /autograder && -f /tmp/autograder.zip ]]; then
    chmod go-rwx /tmp/autograder.zip
fi

# Fail now, and not for the first student, if the solution does not earn full marks here.
bash "$source/run_autograder" --check
