//! Random games on a board that fits in a word, without the bookkeeping of a [`Game`].

use super::game::{Game, Outcome, Side};
use super::lines::WordLines;
use super::moves::Move;
use crate::base::dice::Dice;

/// More than the cells of any board that fits in a word.
const MAX_MOVES: usize = 64;

/// A legal move's [word](Move::word) in the high half, and its bit index in the low half.
type LegalMove = u32;

/// The step from a [`LegalMove`] to the one above it.
const ONE_ROW: LegalMove = (Move::at(0, 1).word() as u32) << 16 | 1;

/// A position from which both sides pick among the legal moves with their own dice. It keeps those
/// moves in the order that a [`Game`] does, so the same dice give the same game.
pub struct RandomGame {
    lines: WordLines,
    /// The stones of the side to move, then its opponent's.
    stones: [u64; 2],
    plies: usize,
    legal: [LegalMove; MAX_MOVES],
    legal_count: usize,
    /// A move that is less than this makes the cell above it legal.
    supports_below: LegalMove,
}

impl RandomGame {
    /// Starts from `game`, which must not be over. `None` if its rules have no [`WordLines`].
    pub fn new(game: &Game) -> Option<Self> {
        let (rules, lines) = (game.rules(), game.word_lines?);
        let mut legal = [0; MAX_MOVES];
        for (slot, &cell) in game.legal_moves().iter().enumerate() {
            legal[slot] = u32::from(cell.word()) << 16 | cell.index(rules);
        }
        let supporting_rows = if rules.gravity() { rules.rows() - 1 } else { 0 };
        Some(Self {
            lines,
            stones: game.stones_from_mover(),
            plies: game.moves().len(),
            legal,
            legal_count: game.legal_moves().len(),
            supports_below: u32::from(Move::at(0, supporting_rows).word()) << 16,
        })
    }

    /// Plays to the end with X's and O's `dice`, and appends the new moves to `moves`.
    #[inline(always)]
    pub fn play_out(&self, [x, o]: [Dice; 2], moves: &mut Vec<Move>) -> Outcome {
        // Local copies stay in registers.
        let Self { lines, mut stones, plies, mut legal, mut legal_count, supports_below } = *self;
        let (mut dice, start) =
            (if plies.is_multiple_of(2) { [x, o] } else { [o, x] }, moves.len());
        moves.extend_from_slice(&[Move::at(0, 0); MAX_MOVES]);
        let (new_moves, mut played) = (&mut moves[start..][..MAX_MOVES], 0);
        let outcome = 'game: loop {
            // The compiler unrolls this, so that each side has its own registers.
            for turn in 0..2 {
                let slot = dice[turn].below(legal_count) % MAX_MOVES;
                let chosen = legal[slot];
                new_moves[played % MAX_MOVES] = Move::of_word((chosen >> 16) as u16);
                played += 1;
                stones[turn] |= 1 << (chosen % 64);
                if lines.any_in(stones[turn]) {
                    break 'game Outcome::Win(Side::after(plies + turn));
                } else if chosen < supports_below {
                    legal[slot] = chosen + ONE_ROW;
                } else if legal_count > 1 {
                    legal_count -= 1;
                    legal[slot] = legal[legal_count % MAX_MOVES];
                } else {
                    break 'game Outcome::Draw;
                }
            }
        };
        moves.truncate(start + played);
        outcome
    }
}
