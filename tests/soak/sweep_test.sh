# A sweep of 1,000 cells needs no more memory than one of 40.
set -euo pipefail
shopt -s inherit_errexit

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

peak_kilobytes() {
    command time -f %M -o "$scratch/peak" "$GAITLAB" sweep crawler-a --learner ac,ps --steps 20 \
        --timestep 50ms --threads 2 --seeds "$1" --out "$scratch/$1" >&2
    cat "$scratch/peak"
}

few=$(peak_kilobytes 20)
many=$(peak_kilobytes 500)
echo "peak memory: $few kB for 40 cells, $many kB for 1,000"
((many < few + 1024))
