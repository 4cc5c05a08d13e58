#!/bin/sh
# Runs every experiment, and keeps its tables and charts in results/.
set -eu
cd "$(dirname "$0")/.."

cargo build --release
for file in experiments/*.toml; do
  name=$(basename "$file" .toml)
  target/release/ttt-lab run "$file" --out "results/runs/$name" --force
  mkdir -p "results/$name"
  rm -f "results/$name"/*.csv "results/$name"/*.svg
  cp "results/runs/$name"/*.csv "results/runs/$name"/*.svg "results/$name"
done
