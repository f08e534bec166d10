# An installed copy works after it is moved: the program, its manual and the library.
set -euxo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cmake --install "$(dirname "$GAITLAB")" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved 先"
mv first "$prefix"

# A robot that only this copy has proves whose assets it reads.
cp "$prefix"/share/gaitlab/robots/{crawler-a,installed}.xml
ln -s "$prefix/bin/gaitlab" link
./link train installed --learner ac --steps 50 --out run

grep -F 'fB\-\-backlash' "$prefix/share/man/man1/gaitlab.1"

# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/gaitlab"
completions() {
    COMP_WORDS=("$@")
    COMP_CWORD=$(($# - 1))
    _gaitlab gaitlab "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}
[[ $(completions gaitlab sw) == sweep ]]
[[ $(completions gaitlab train crawler) == "crawler-a crawler-b" ]]
[[ $(completions gaitlab train quad --backl) == --backlash ]]
[[ $(completions gaitlab train quad --learner pp) == ppo ]]

# CFLAGS carries this build's sanitizers.
cmake -S "$GAITLAB_SOURCE/library/examples" -B examples -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build examples
examples/own_learner | awk '{ print; speed = $1 } END { exit !(speed > 0.02) }'

mv "$prefix" plain
package=$(find "$scratch/plain" -name gaitlab.pc)
read -ra flags <<<"${CFLAGS:-} $(pkg-config --cflags --libs "$package")"
cc -std=c99 -Wall -Wextra -Werror "$GAITLAB_SOURCE/library/examples/step_robot.c" "${flags[@]}" -lm \
    -Wl,-rpath,"${package%/pkgconfig/*}" -o step_robot
./step_robot | awk '{ print; metres = $1 } END { exit !(metres > 0.1) }'
./step_robot installed
[[ $(./step_robot qaud 2>&1) == *"did you mean 'quad'?"* ]]
