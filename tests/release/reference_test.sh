# docs/reference.md is what the parameter tables say today.
set -euo pipefail

if ! "$GAITLAB" watch --help >/dev/null 2>&1; then
    echo "the reference describes a build with the viewer"
    exit 77
fi
if ! "${GAITLAB}_manual" reference | diff -u "$GAITLAB_SOURCE/docs/reference.md" -; then
    echo "docs/reference.md is out of date; run ./dev reference"
    exit 1
fi
