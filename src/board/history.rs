//! Finds a legal order of moves for a set of stones, or says why there is none.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::bits::{Bits, Board};
use super::game::Side;
use super::lines::{has_line, is_in_line, runs_through};
use super::moves::Move;
use super::rules::{MAX_SIDE, Rules};
use crate::base::error::{Error, Result, message, setting};
use crate::base::sort::SharedSort;

/// The search for a move order gives up after this many dead ends. 6x7 never has that many.
const MAX_DEAD_ENDS: usize = 1 << 20;
/// The same limit under `exact` on a free board, where a dead end costs far more.
const MAX_OVERLINE_DEAD_ENDS: usize = 1 << 12;

/// The owner of each cell, indexed by column and then by row.
type StoneGrid = [[Option<Side>; MAX_SIDE]; MAX_SIDE];

/// A legal move order for `stones`, with X first. Errors call the first player `began`.
pub fn find_history(rules: Rules, stones: &[(Move, Side)], began: Side) -> Result<Vec<Move>> {
    let mut grid: StoneGrid = [[None; MAX_SIDE]; MAX_SIDE];
    for &(cell, side) in stones {
        grid[cell.column()][cell.row()] = Some(side);
    }
    let owned = |side| stones.iter().filter(move |stone| stone.1 == side).map(|stone| stone.0);
    let [xs, os] = [Side::X, Side::O].map(|side| owned(side).collect::<Vec<_>>());
    if xs.len() != stones.len().div_ceil(2) {
        return Err(Error::input(format!("X has {} and O has {} stones", xs.len(), os.len())).fix(
            "X moves first, so X has as many stones as O, or one more;\n\
                  if O began, state the side to move, as in `O../.../... x`",
        ));
    }
    if let Some((cell, _)) = stones.iter().find(|(cell, _)| rules.is_blocked(*cell)) {
        return Err(Error::input(format!("{cell} is blocked, and has a stone"))
            .fix(message!["write the top row first, or check `blocked=` in ", setting("game")]));
    }
    let floats = |cell: &&Move| {
        let mut below = (0..cell.row()).rev().map(|row| Move::at(cell.column(), row));
        let support = below.find(|&below| !rules.is_blocked(below));
        support.is_some_and(|support| grid[support.column()][support.row()].is_none())
    };
    if rules.gravity()
        && let Some(cell) = xs.iter().chain(&os).find(floats)
    {
        return Err(Error::input(format!("{cell} has an empty cell below it, and stones fall"))
            .fix(message![
                "write the top row first; for a game without gravity, add `:free` to ",
                setting("game")
            ]));
    }
    let sets = [&xs, &os].map(|cells| Board::of_cells(cells.iter().copied(), rules));
    let ending = ending_stones(rules, sets, began)?;
    if rules.gravity() {
        let search = MoveOrderSearch::new(rules, &grid, sets);
        return search.history(stones.len(), ending.as_deref(), began);
    }
    let mut sides = [xs, os];
    for (side, cells) in sides.iter_mut().enumerate() {
        let last = ending.as_deref().filter(|_| side == (stones.len() - 1) % 2);
        if rules.is_exact() {
            *cells = OverlineSearch::order(rules, sets[side], last)?;
        } else if let Some(last) = last {
            // No line exists before the last stone, so the others may be played in any order.
            cells.shared_sort_by_key(|&cell| cell == last[0]);
        }
    }
    Ok((0..stones.len()).map(|ply| sides[ply % 2][ply / 2]).collect())
}

/// If a line has ended the game, the stones that could have made it: those in every line.
fn ending_stones(rules: Rules, sets: [Board; 2], began: Side) -> Result<Option<Vec<Move>>> {
    if rules.is_counting() {
        return Ok(None);
    }
    let common: [Option<Vec<Move>>; 2] = sets.map(|set| {
        let is_needed = |cell: &Move| {
            is_in_line(&set, *cell, rules)
                && !has_line(&(set ^ Board::bit(cell.index(rules))), rules)
        };
        let cells = set.members().map(|at| Move::of_index(at, rules));
        has_line(&set, rules).then(|| cells.filter(is_needed).collect())
    });
    let (owner, cells) = match common {
        [None, None] => return Ok(None),
        [Some(cells), None] => (Side::X, cells),
        [None, Some(cells)] => (Side::O, cells),
        _ => return Err(play_after_win("both X and O have a line")),
    };
    let is_to_move = owner == Side::after((sets[0] | sets[1]).count() as usize);
    let owner = owner.seen_from(began);
    if is_to_move {
        Err(play_after_win(&format!("{owner} has a line, but {} moved last", owner.other())))
    } else if cells.is_empty() {
        Err(play_after_win(&format!("{owner} has lines that no single move completes")))
    } else {
        Ok(Some(cells))
    }
}

/// Whether taking `cell` out of `stones` leaves a line. Under `exact` a longer run may break so.
fn leaves_line(stones: &Board, cell: Move, rules: Rules) -> bool {
    rules.is_exact() && has_line(&(*stones ^ Board::bit(cell.index(rules))), rules)
}

fn gave_up() -> Error {
    Error::input("no order of moves that reaches it was found in a long search")
        .fix("give the position as its moves")
}

/// Under `exact` on a free board, orders one side's stones so that no longer run is ever exactly k.
struct OverlineSearch {
    rules: Rules,
    dead_ends: HashSet<Board>,
    moves: Vec<Move>,
}

impl OverlineSearch {
    /// The `stones` in an order of play, which ends with one of `last` if that is given.
    fn order(rules: Rules, stones: Board, last: Option<&[Move]>) -> Result<Vec<Move>> {
        let mut search = Self { rules, dead_ends: HashSet::new(), moves: Vec::new() };
        if search.clear(stones, last) {
            Ok(search.moves)
        } else if search.dead_ends.len() >= MAX_OVERLINE_DEAD_ENDS {
            Err(gave_up())
        } else {
            Err(play_after_win("every order of its moves makes a line before the end"))
        }
    }

    /// Whether `stones` can be unplayed, starting with a cell of `only` if that is given.
    fn clear(&mut self, stones: Board, only: Option<&[Move]>) -> bool {
        let rules = self.rules;
        if self.dead_ends.len() >= MAX_OVERLINE_DEAD_ENDS || self.dead_ends.contains(&stones) {
            return false;
        }
        let all = stones.members().map(|at| Move::of_index(at, rules));
        let is_in_overline = |&cell: &Move| {
            runs_through(&stones, cell, rules).iter().any(|run| run.len() > rules.k())
        };
        let candidates =
            only.map_or_else(|| all.clone().filter(is_in_overline).collect(), Vec::from);
        if candidates.is_empty() {
            self.moves.extend(all);
            return true;
        }
        for cell in candidates.into_iter().filter(|&cell| !leaves_line(&stones, cell, rules)) {
            if self.clear(stones ^ Board::bit(cell.index(rules)), None) {
                self.moves.push(cell);
                return true;
            }
        }
        self.dead_ends.insert(stones);
        false
    }
}

fn play_after_win(cause: &str) -> Error {
    Error::input(cause).fix("a game ends at its first line: remove the stones played after it")
}

/// Takes stones off the tops of the columns, the sides in turn, backtracking when stuck.
struct MoveOrderSearch {
    rules: Rules,
    /// Each column's stones, from the bottom.
    stacks: Vec<Vec<(Move, Side)>>,
    /// How many stones of each stack remain, and the same stones by side.
    heights: Vec<usize>,
    stones: [Board; 2],
    /// By column and height, how many stones below that height rest on a stone of the same side.
    repeats: Vec<[u8; MAX_SIDE + 1]>,
    dead_ends: HashSet<u128>,
    moves: Vec<Move>,
}

impl MoveOrderSearch {
    fn new(rules: Rules, grid: &StoneGrid, stones: [Board; 2]) -> Self {
        let stack = |column: usize| -> Vec<_> {
            let stone = |row: usize| Some((Move::at(column, row), grid[column][row]?));
            (0..rules.rows()).filter_map(stone).collect()
        };
        let stacks: Vec<_> = (0..rules.columns()).map(stack).collect();
        let count_repeats = |stack: &Vec<(Move, Side)>| {
            let mut repeats = [0; MAX_SIDE + 1];
            for at in 1..stack.len() {
                repeats[at + 1] = repeats[at] + u8::from(stack[at].1 == stack[at - 1].1);
            }
            repeats
        };
        Self {
            rules,
            heights: stacks.iter().map(Vec::len).collect(),
            stones,
            repeats: stacks.iter().map(count_repeats).collect(),
            stacks,
            dead_ends: HashSet::new(),
            moves: Vec::new(),
        }
    }

    fn history(mut self, stones: usize, ending: Option<&[Move]>, began: Side) -> Result<Vec<Move>> {
        if self.clear(stones, ending) {
            Ok(self.moves)
        } else if self.dead_ends.len() >= MAX_DEAD_ENDS {
            Err(gave_up())
        } else {
            let ending = if ending.is_some() { " and ends with the line" } else { "" };
            Err(Error::input(format!("no game with X and O taking turns reaches it{ending}"))
                .fix(format!("check the order of the stones in each column: {began} moves first")))
        }
    }

    /// Whether the `left` remaining stones can be unplayed in turn, starting with a cell of `only`
    /// if that is given. If so, `moves` holds them in the order of play.
    fn clear(&mut self, left: usize, only: Option<&[Move]>) -> bool {
        if left == 0 {
            return true;
        }
        let key = self.heights.iter().fold(0, |key, &height| key << 5 | height as u128);
        if self.dead_ends.len() >= MAX_DEAD_ENDS || self.dead_ends.contains(&key) {
            return false;
        }
        let (rules, side) = (self.rules, Side::after(left - 1));
        let mut tops: Vec<Move> = (self.stacks.iter().zip(&self.heights))
            .filter_map(|(stack, &height)| stack[..height].last().filter(|top| top.1 == side))
            .map(|top| top.0)
            .filter(|top| only.is_none_or(|cells| cells.contains(top)))
            .filter(|&top| !leaves_line(&self.stones[side as usize], top, rules))
            .collect();
        // Two stacked stones of one side need an opposing move in another column between them, so
        // unplay those first, while other columns still have stones.
        tops.shared_sort_by_key(|top| {
            let height = self.heights[top.column()];
            Reverse((self.repeats[top.column()][height], height))
        });
        for top in tops {
            self.heights[top.column()] -= 1;
            self.stones[side as usize].remove(top.index(rules));
            if self.clear(left - 1, None) {
                self.moves.push(top);
                return true;
            }
            self.heights[top.column()] += 1;
            self.stones[side as usize].insert(top.index(rules));
        }
        self.dead_ends.insert(key);
        false
    }
}
