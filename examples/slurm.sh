#!/usr/bin/env bash
# Plays a run as a Slurm job array, then merges its shards into DIR/merged.
#
#   examples/slurm.sh SHARDS DIR tournament --agents ab:8,ab:6 --games 1000000 --seed 1
#
# After a time limit or a failed node, the same line again goes on from where each shard stopped.
# Edit the lines below, or set sbatch's own variables, such as SBATCH_PARTITION.
#SBATCH --job-name=ttt-lab
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=1G
#SBATCH --time=12:00:00
set -euo pipefail

program=${TTT_LAB:-ttt-lab}

play() {
  local shards=$1 folder=$2/shard-$SLURM_ARRAY_TASK_ID
  shift 2
  # With `exec`, Slurm's SIGTERM reaches ttt-lab itself.
  if [ -e "$folder/manifest.toml" ]; then
    exec "$program" resume "$folder"
  fi
  exec "$program" "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder"
}

merge() {
  exec "$program" merge "$1"/shard-* --out "$1/merged" --force
}

submit() {
  if [ $# -lt 3 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS DIR tournament|compare FLAGS... --seed N" >&2
    exit 2
  fi
  local shards=$1 dir=$2 asked array
  shift 2
  mkdir -p -- "$dir/logs"
  asked=$(printf '%q ' "$shards" "$@")
  if [ -e "$dir/command" ] && [ "$(cat "$dir/command")" != "$asked" ]; then
    echo "$dir holds the shards of another command: choose another DIR" >&2
    exit 2
  fi
  echo "$asked" >"$dir/command"
  array=$(sbatch --parsable --array="1-$shards" --output="$dir/logs/shard-%a.txt" \
    "$0" --play "$shards" "$dir" "$@")
  sbatch --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$dir/logs/merge.txt" "$0" --merge "$dir"
  echo "The results will be in $dir/merged, and what the jobs print in $dir/logs."
}

case ${1:-} in
  --play) shift && play "$@" ;;
  --merge) shift && merge "$@" ;;
  *) submit "$@" ;;
esac
