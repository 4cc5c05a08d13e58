//! A model's file read as docs/learning.md describes it, and its values worked out from scratch.

use std::collections::HashMap;

use serde_json::Value;
use ttt_lab::{Rules, Side};

use crate::naive::{Board, Cell, cells};

pub struct Model {
    pub header: Value,
    numbers: Vec<u8>,
    rules: Rules,
    /// For each shape, its placements.
    placements: Vec<Vec<Vec<Cell>>>,
}

fn images((column, row): Cell, rules: Rules) -> Vec<Cell> {
    let (left, down) = (rules.columns() - 1 - column, rules.rows() - 1 - row);
    let flips = [(column, row), (left, row), (column, down), (left, down)];
    match rules.gravity() {
        true => flips[..2].to_vec(),
        false if rules.rows() != rules.columns() => flips.to_vec(),
        false => flips.into_iter().chain(flips.map(|(column, row)| (row, column))).collect(),
    }
}

fn placements(shape: &Value, rules: Rules) -> Vec<Vec<Cell>> {
    let own: Vec<Cell> = serde_json::from_value(shape["cells"].clone()).unwrap();
    let slides = shape["slides"] == true;
    let reach = |slides| if slides { -18..=18 } else { 0..=0 };
    let mut found = Vec::new();
    for right in reach(slides) {
        for up in reach(slides && !rules.gravity()) {
            let moved = own.iter().map(|&(column, row)| {
                let cell = (column.checked_add_signed(right)?, row.checked_add_signed(up)?);
                (cell.0 < rules.columns() && cell.1 < rules.rows()).then(|| images(cell, rules))
            });
            let Some(moved) = moved.collect::<Option<Vec<_>>>() else { continue };
            let image = |which: usize| moved.iter().map(|images| images[which]).collect();
            found.extend((0..moved[0].len()).map(image));
        }
    }
    found.sort();
    found.dedup();
    found
}

fn digit(stone: Option<Side>) -> usize {
    stone.map_or(0, |side| if side == Side::X { 1 } else { 2 })
}

/// The state that a placement is in, and how many it has.
fn state(placement: &[Cell], board: &Board) -> (usize, usize) {
    let gravity = board.rules.gravity();
    let (mut state, mut states) = (0, 1);
    for stack in placement.chunk_by(|low, high| gravity && (low.0, low.1 + 1) == *high) {
        let (column, row) = stack[0];
        let is_raised = gravity && row > 0;
        let is_reached = is_raised && board.stone((column, row - 1)).is_some();
        let stones = stack.iter().enumerate().map(|(up, &cell)| digit(board.stone(cell)) << up);
        state += states * (usize::from(is_reached) + stones.sum::<usize>());
        states *= (2 << stack.len()) - 1 + usize::from(is_raised);
    }
    (state, states)
}

impl Model {
    pub fn read(file: &[u8], rules: Rules) -> Self {
        let (sealed, checksum) = file.split_at(file.len() - 8);
        assert_eq!(checksum, format!("{:08x}", crc32fast::hash(sealed)).as_bytes());
        let parts: Vec<_> = sealed.splitn(3, |&byte| byte == b'\n').collect();
        assert_eq!(parts[0], b"ttt-lab model 1");
        let header: Value = serde_json::from_slice(parts[1]).unwrap();
        assert_eq!(header["bytes"], parts[2].len());
        let shapes = header["shapes"].as_array().unwrap().iter();
        let placements = shapes.map(|shape| placements(shape, rules)).collect();
        Self { header, numbers: parts[2].to_vec(), rules, placements }
    }

    pub fn value(&self, board: &Board, me: Side) -> f64 {
        let is_table = self.header["settings"]["method"] == "q";
        let for_x = if is_table { self.in_table(board) } else { self.of_network(board) };
        if me == Side::X { for_x } else { -for_x }
    }

    fn number_at(&self, at: usize) -> f64 {
        i32::from_le_bytes(self.numbers[at..at + 4].try_into().unwrap()).into()
    }

    fn of_network(&self, board: &Board) -> f64 {
        let (mut sum, mut first) = (0.0, 0);
        for placements in &self.placements {
            for placement in placements {
                let pair = first + state(placement, board).0;
                sum += self.number_at(8 * pair + 4 * (board.moves.len() % 2));
            }
            first += state(&placements[0], board).1;
        }
        libm::tanh(sum / f64::from(1 << 20))
    }

    fn in_table(&self, board: &Board) -> f64 {
        let mut keys = HashMap::<usize, u64>::new();
        for cell in cells(self.rules) {
            for (which, (column, row)) in images(cell, self.rules).into_iter().enumerate() {
                let place = 2 * (row * self.rules.columns() + column);
                *keys.entry(which).or_default() += (digit(board.stone(cell)) as u64) << place;
            }
        }
        let key = keys.into_values().min().unwrap().to_le_bytes();
        let entry = self.numbers.chunks(12).position(|entry| entry[..8] == key);
        entry.map_or(0.0, |entry| self.number_at(12 * entry + 8) / f64::from(1 << 30))
    }
}
