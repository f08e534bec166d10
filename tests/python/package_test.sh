# The Python package, laid out as in its wheel. `./dev test` fetches the Python that this needs.
set -euo pipefail

build=$(dirname "$GAITLAB")
python=${GAITLAB_PYTHON:-$build/python/bin/python}
# An interpreter without sanitizers cannot load a library that has them.
[[ -x $python && ${CFLAGS:-} != *-fsanitize* ]] || exit 77

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$build" --component python --prefix "$scratch" >/dev/null
cd "$scratch"
PYTHONPATH=$scratch "$python" -B -m pytest -q -p no:cacheprovider --basetemp "$scratch/tests" \
    "$GAITLAB_SOURCE/tests/python"
