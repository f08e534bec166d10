#!/usr/bin/env bash
# Frames a second at 1280x720 under software rendering on two cores while robots learn, and the
# time from a key press to the frame that answers it. Needs xvfb-run, xdotool and taskset.
# Usage: bench/viewer_fps.sh [PROGRAM [SECONDS]]
set -euo pipefail

program=$(realpath "${1:-$(dirname "$0")/../build/gaitlab}")
seconds=${2:-15}
if [[ -z ${ON_VIRTUAL_SCREEN:-} ]]; then
    exec env ON_VIRTUAL_SCREEN=1 LIBGL_ALWAYS_SOFTWARE=1 taskset -c 0,1 \
        xvfb-run -a -s '-screen 0 1280x720x24 -noreset' bash "$0" "$program" "$seconds"
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Prints the milliseconds until the title shows the key's effect, the tools' own time included.
answer_time() {
    local window=$1 key=$2 effect=$3 start=${EPOCHREALTIME/[.,]/}
    xdotool key --delay 0 "$key"
    until [[ $(xdotool getwindowname "$window") == *"$effect"* ]]; do
        kill -0 "$viewer" || exit 1
    done
    echo $(((${EPOCHREALTIME/[.,]/} - start) / 1000))
}

# Prints the sum of a key's numbers, or its text.
field() {
    awk -F'[:,]' -v key="\"$1\"" '$1 ~ key { gsub(/[ "]/, "", $2); text = $2; sum += $2 }
        END { OFMT = "%.10g"; print (text ~ /^[0-9]/ ? sum : text) }' report.json
}

# measure TEMPO ARGS..., where TEMPO is as the title has it.
measure() {
    local tempo=$1
    shift
    "$program" watch "$@" --time "${seconds}s" --close --json >report.json 2>/dev/null &
    viewer=$!
    local window slowest
    window=$(timeout 30 xdotool search --sync --onlyvisible --name ' - gaitlab')
    xdotool windowfocus --sync "$window"
    sleep 2
    slowest=$(for _ in 1 2 3 4 5; do
        answer_time "$window" space paused
        answer_time "$window" space "$tempo"
        sleep 0.3
    done | sort -n | tail -1)
    wait "$viewer"
    LC_ALL=C printf '| %s | %.1f | %s | %d | %d |\n' "$*" "$(field frames_per_second)" \
        "$(field quality)" $(($(field steps) / seconds)) "$slowest"
}

echo '| watch | Frames/s | Quality | Decisions/s | Slowest answer to a key (ms) |'
echo '|---|---|---|---|---|'
measure paced quad --learner ac,ps --priors off --tempo paced --ghost --panels curve,why,dials
measure 'real time' quad --learner ps --tempo real
measure 'flat out' quad --learner ac,ps --panels curve,why,dials,world
measure 'flat out' quad --learner ac,ps
measure 'flat out' quad --learner ppo
measure 'flat out' crawler-a --learner ps
measure 'flat out' quad --learner ppo --terrain rough:1cm
