//! A game in progress: the one place that decides what is legal and who has won.

use std::hash::{Hash, Hasher};
use std::{fmt, mem};

use super::bits::{Bits, Board};
use super::lines::{WordLines, is_in_line};
use super::moves::Move;
use super::rules::{MAX_SIDE, Rules};
use super::variant::{Goal, RuleWord};
use crate::base::cpu::MapInline;
use crate::base::error::{Error, Result};

/// One of the two players. X is Player 1 and moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Player 1.
    X,
    /// Player 2.
    O,
}

impl Side {
    /// The opponent.
    #[inline]
    pub fn other(self) -> Self {
        Self::after(self as usize + 1)
    }

    /// 1 for X and -1 for O, which turns a value for X into one for this side.
    #[inline]
    pub(crate) fn sign(self) -> i64 {
        1 - 2 * self as i64
    }

    /// This side, with X and O swapped if O `began` the game.
    pub(crate) fn seen_from(self, began: Self) -> Self {
        if began == Self::X { self } else { self.other() }
    }

    /// Who moves after `plies` moves.
    #[inline]
    pub(crate) fn after(plies: usize) -> Self {
        if plies.is_multiple_of(2) { Self::X } else { Self::O }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["X", "O"][*self as usize])
    }
}

/// How a game ended. No variant will be added, so a `match` needs no wildcard arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// The board filled with no line or, under `count`, with equal counts.
    Draw,
}

/// A position, with the moves that led to it.
///
/// Two games are equal if they have the same rules and stones, in whatever order those were played.
///
/// ```
/// use ttt_lab::{Game, Outcome, Side};
///
/// let mut game = Game::from_moves("6x7".parse()?, "4 4 5 5 6 6")?;
/// game.play(game.parse_move("g1")?)?;
/// assert_eq!(game.outcome(), Some(Outcome::Win(Side::X)));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    rules: Rules,
    stones: [Board; 2],
    moves: Vec<Move>,
    outcome: Option<Outcome>,
    legal: Vec<Move>,
    /// A win empties `legal`; its moves are kept here for `undo`. Empty in any other position.
    legal_but_for_win: Vec<Move>,
    /// By [`slot_key`], each cell's index in `legal`; a played cell keeps its last, for `undo`.
    slots: [u16; MAX_SIDE * (MAX_SIDE + 1)],
    pub(super) word_lines: Option<WordLines>,
    blocked: &'static Board,
}

/// A cell's key in `slots`. Under gravity the key is the column, which saves a store on most moves.
#[inline(always)]
fn slot_key(cell: Move, rules: Rules) -> usize {
    if rules.gravity() { cell.column() } else { cell.index(rules) as usize }
}

impl Game {
    /// The empty board.
    pub fn new(rules: Rules) -> Self {
        let mut game = Self {
            rules,
            stones: [Board::EMPTY; 2],
            moves: Vec::new(),
            outcome: None,
            legal: Vec::new(),
            legal_but_for_win: Vec::new(),
            slots: [0; _],
            word_lines: WordLines::of(rules),
            blocked: rules.blocked.cells(),
        };
        game.restart();
        game
    }

    /// The rules being played.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The moves so far, X's first.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Whose turn it is.
    #[inline]
    pub fn to_move(&self) -> Side {
        Side::after(self.moves.len())
    }

    /// The result, once the game is over.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The moves that can be played, in an order that depends only on the moves so far.
    /// There are none once the game is over.
    #[inline]
    pub fn legal_moves(&self) -> &[Move] {
        &self.legal
    }

    /// The owner of the stone on `cell`.
    pub fn stone(&self, cell: Move) -> Option<Side> {
        let on_board = cell.column() < self.rules.columns() && cell.row() < self.rules.rows();
        let owns = |side: &Side| on_board && self.stones(*side).has(cell.index(self.rules));
        [Side::X, Side::O].into_iter().find(owns)
    }

    /// Plays a move, or says why it is illegal and leaves the game as it was.
    pub fn play(&mut self, cell: Move) -> Result<()> {
        if self.try_play(cell) { Ok(()) } else { Err(self.why_illegal(cell)) }
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let (cell, rules) = (self.moves.pop()?, self.rules);
        self.stones[self.to_move() as usize].remove(cell.index(rules));
        if let Some(Outcome::Win(_)) = self.outcome.take() {
            mem::swap(&mut self.legal, &mut self.legal_but_for_win);
        }
        let slot = usize::from(self.slots[slot_key(cell, rules)]);
        let is_column_open = |landing: &Move| landing.column() == cell.column();
        if rules.gravity() && self.legal.get(slot).is_some_and(is_column_open) {
            self.legal[slot] = cell;
        } else {
            let last = self.legal.len();
            self.legal.push(cell);
            self.legal.swap(slot, last);
            self.slots[slot_key(self.legal[last], rules)] = last as u16;
        }
        Some(cell)
    }

    #[inline]
    pub(crate) fn stones(&self, side: Side) -> &Board {
        &self.stones[side as usize]
    }

    /// The bitboards of the side to move and of its opponent, in that order.
    #[inline]
    pub(crate) fn stones_from_mover<B: Bits>(&self) -> [B; 2] {
        [self.to_move(), self.to_move().other()].map_inline(|side| B::narrow(self.stones(side)))
    }

    pub(crate) fn moves_in_reading_order(&self) -> Vec<Move> {
        let mut moves = self.legal_moves().to_vec();
        moves.sort_by_key(|cell| cell.reading_key(self.rules));
        moves
    }

    /// The cells that are neither filled nor blocked.
    #[inline]
    pub(crate) fn empty_cells(&self) -> usize {
        self.rules.playable_cells() - self.moves.len()
    }

    /// Empties the board, keeping its memory.
    pub(crate) fn restart(&mut self) {
        self.stones = [Board::EMPTY; 2];
        self.outcome = None;
        self.moves.clear();
        self.legal.clear();
        self.legal_but_for_win.clear();
        for row in (0..if self.rules.gravity() { 1 } else { self.rules.rows() }).rev() {
            for column in 0..self.rules.columns() {
                let cell = Move::at(column, row);
                self.slots[slot_key(cell, self.rules)] = self.legal.len() as u16;
                self.legal.push(cell);
            }
        }
        if self.rules.has(RuleWord::Blocked) {
            self.skip_blocked_cells();
        }
    }

    /// Takes the blocked cells out of the empty board's legal moves.
    #[inline(never)]
    fn skip_blocked_cells(&mut self) {
        let (rules, blocked) = (self.rules, self.blocked);
        self.legal.retain_mut(|cell| {
            while rules.gravity() && blocked.has(cell.index(rules)) {
                *cell = cell.above();
            }
            cell.row() < rules.rows() && !blocked.has(cell.index(rules))
        });
        for (slot, &cell) in self.legal.iter().enumerate() {
            self.slots[slot_key(cell, rules)] = slot as u16;
        }
    }

    /// Plays moves that are known to be legal.
    pub(crate) fn play_all(&mut self, moves: &[Move]) {
        for &cell in moves {
            let legal = self.try_play(cell);
            debug_assert!(legal, "{cell} is illegal");
        }
    }

    /// The position after moves that are known to be legal.
    pub(crate) fn replaying(rules: Rules, moves: &[Move]) -> Self {
        let mut game = Self::new(rules);
        game.play_all(moves);
        game
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(&self, cell: Move) -> Self {
        let mut next = self.clone();
        next.play_all(&[cell]);
        next
    }

    /// Whether a legal move would end the game with a line, which under `misere` loses it.
    #[inline]
    pub(crate) fn ends_with_line(&self, cell: Move) -> bool {
        let Some(lines) = &self.word_lines else {
            return !self.rules.is_counting() && self.completes_line(self.to_move(), cell);
        };
        lines.any_in(u64::narrow(self.stones(self.to_move())) | 1 << cell.index(self.rules))
    }

    /// Plays `cell` if it is legal.
    #[inline(always)]
    fn try_play(&mut self, cell: Move) -> bool {
        let slot = usize::from(self.slots[slot_key(cell, self.rules)]);
        let is_legal = self.legal.get(slot) == Some(&cell);
        if is_legal {
            self.play_nth(slot);
        }
        is_legal
    }

    /// Plays the move at `slot` in [`legal_moves`](Self::legal_moves).
    #[inline(always)]
    pub(crate) fn play_nth(&mut self, slot: usize) {
        let (rules, side, cell) = (self.rules, self.to_move(), self.legal[slot]);
        if rules.gravity() && cell.row() + 1 < rules.rows() {
            self.legal[slot] = cell.above();
        } else {
            self.remove_legal(slot);
        }
        self.moves.push(cell);
        let stones = &mut self.stones[side as usize];
        let wins = if let Some(lines) = &self.word_lines {
            lines.any_in(stones.insert_in_first_word(cell.index(rules)))
        } else {
            stones.insert(cell.index(rules));
            if rules.is_variant() {
                return self.finish_variant_move(slot, cell);
            }
            self.completes_line(side, cell)
        };
        self.finish_move(wins.then_some(side));
    }

    #[inline(always)]
    fn remove_legal(&mut self, slot: usize) {
        self.legal.swap_remove(slot);
        if let Some(&moved) = self.legal.get(slot) {
            self.slots[slot_key(moved, self.rules)] = slot as u16;
        }
    }

    /// The rest of [`play_nth`](Self::play_nth) under other rules, once the stone is on `cell`.
    #[inline(never)]
    fn finish_variant_move(&mut self, slot: usize, cell: Move) {
        let (rules, side) = (self.rules, self.to_move().other());
        if rules.gravity() && self.blocked.has(cell.index(rules) + 1) {
            match cell.above().landing(rules) {
                Some(landing) => self.legal[slot] = landing,
                None => self.remove_legal(slot),
            }
        }
        let winner = match rules.goal() {
            Goal::MakeLine => self.completes_line(side, cell).then_some(side),
            Goal::AvoidLine => self.completes_line(side, cell).then_some(side.other()),
            Goal::MostWindows if self.legal.is_empty() => {
                let [x, o] = self.filled_windows();
                (x != o).then_some(if x > o { Side::X } else { Side::O })
            }
            Goal::MostWindows => None,
        };
        self.finish_move(winner);
    }

    #[inline(always)]
    fn finish_move(&mut self, winner: Option<Side>) {
        if let Some(winner) = winner {
            self.outcome = Some(Outcome::Win(winner));
            mem::swap(&mut self.legal, &mut self.legal_but_for_win);
        } else if self.legal.is_empty() {
            self.outcome = Some(Outcome::Draw);
        }
    }

    /// Whether a stone of `side` on `cell` would be part of a line, whatever a line leads to.
    #[inline(never)]
    pub(crate) fn completes_line(&self, side: Side, cell: Move) -> bool {
        is_in_line(self.stones(side), cell, self.rules)
    }

    fn why_illegal(&self, cell: Move) -> Error {
        let (rules, column) = (self.rules, cell.column());
        let landing = self.legal.iter().find(|legal| legal.column() == column);
        Error::input(if self.outcome.is_some() {
            format!("{cell} comes after the end of the game")
        } else if column >= rules.columns() || cell.row() >= rules.rows() {
            let corner = Move::at(rules.columns() - 1, rules.rows() - 1);
            format!("{cell} is off the board, which runs from a1 to {corner}")
        } else if rules.is_blocked(cell) {
            format!("{cell} is blocked")
        } else if rules.gravity() && landing.is_none() {
            format!("column {} is full", column + 1)
        } else if self.stone(cell).is_some() {
            format!("{cell} is taken")
        } else {
            format!("{cell} has an empty cell below it, and stones fall")
        })
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        (self.rules, self.stones) == (other.rules, other.stones)
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.rules, self.stones).hash(state);
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Game({}, {:?})", self.rules, self.moves)
    }
}
