# Runs the gaitlab commands in the README's code blocks, in order, in an empty folder, cut short.
set -euo pipefail

"$GAITLAB" watch --help >/dev/null 2>&1 || exit 77 # the README shows the viewer
[[ ${CFLAGS:-} != *-fsanitize* ]] || exit 77       # whole trainings are too slow there

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PATH=$(dirname "$GAITLAB"):$PATH

mapfile -t commands < <(
    awk '/^```/ { inside = !inside; next } inside' "$GAITLAB_SOURCE/README.md" |
        sed -e ':join' -e '/\\$/ { N; s/\\\n//; b join }' |
        sed -nE 's#^(\$ )?(build/)?(gaitlab .*)#\3#p' |
        sed -E -e 's/ +#.*//' -e 's/^gaitlab train .*/& --steps 2000/' \
            -e 's/^gaitlab eval .*/& --episodes 1/' -e 's/^gaitlab record .*/& --time 1s/'
)
((${#commands[@]} > 0))

for command in "${commands[@]}"; do
    echo "+ $command"
    if [[ $command == "gaitlab watch"* ]]; then
        # The window stays until it is closed, so it passes by being open when time runs out.
        status=0
        xvfb-run -a timeout 4 bash -c "exec $command" || status=$?
        ((status == 124 || status == 0))
    else
        bash -c "$command"
    fi
done
