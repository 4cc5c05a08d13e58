#!/bin/sh
# The commands that made the weights in src/eval/definitions.rs. It prints the four formulas.
set -eu
lab=${TTT_LAB:-ttt-lab}
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

tune() {
  "$lab" tune --game "$1" --depth "$2" --games "$3" --eval "$4" --method spsa --seed 1 --out "$out/tuned.toml"
}

parity="if(me.first, me.odd_threats - opp.even_threats, me.even_threats - opp.odd_threats)"
tune 6x7 4 300000 "18*line1 + 46*line2 + 33*line3 + 3*cells + 28*threats + 184*$parity"
tune 3x3 2 100000 "line1 + 4*line2 + cells"
tune 5x5:k=4 3 60000 "line1 + 4*line2 + 12*line3 + cells"
tune 9x9 2 60000 "line1 + 4*line2 + 16*line3 + 32*line4 + 0.2*cells"
