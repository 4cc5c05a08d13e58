//! Numbers as digits of one byte each, since vectors look up single bytes.

use crate::cpu::scale_of;
use crate::eval::linear::Score;

/// Digits run from -32 to 31, so that four of them add up within a byte.
const BASE: Score = 64;
const SCALES: [i16; 3] = [1, 64, 4096];

/// One digit of each table, by a window's state, for a position with one side to move.
pub struct Digit {
    pub scale: i32,
    pub moves: [i8; 16],
    pub replies: [i8; 16],
    /// What a reply gains beyond that if the move was in the same window.
    pub pairs: [i8; 16],
}

/// Those of the three tables that are not all 0; `None` if a number needs too many.
pub fn digits(mut tables: [[Score; 16]; 3]) -> Option<Vec<Digit>> {
    let mut digits = Vec::new();
    for scale in SCALES.map(scale_of) {
        let [moves, replies, pairs] = tables.each_mut().map(take_lowest_digit);
        if [moves, replies, pairs] != [[0; 16]; 3] {
            digits.push(Digit { scale, moves, replies, pairs });
        }
    }
    (tables == [[0; 16]; 3]).then_some(digits)
}

/// Leaves the higher digits in `table`.
fn take_lowest_digit(table: &mut [Score; 16]) -> [i8; 16] {
    table.each_mut().map(|value| {
        let digit = (*value + BASE / 2).rem_euclid(BASE) - BASE / 2;
        *value = (*value - digit) / BASE;
        digit as i8
    })
}
