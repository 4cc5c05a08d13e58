//! The setting `tuples`: which shapes a network looks at.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::shape::{MAX_CELLS, TupleShape};
use crate::base::dice::Dice;
use crate::base::error::{Error, Result, quoted};
use crate::board::{DIRECTIONS, Move, Rules, moves_text, window_from};

const MAX_TUPLES: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Tuples(Vec<TupleGroup>);

#[derive(Clone, Debug, PartialEq)]
enum TupleGroup {
    /// Tuples made by random walks of a chess king, after Thill, Koch and Konen.
    Walks {
        count: usize,
        length: usize,
    },
    /// A winning line plus random cells around it. Successive patches cycle through the lines.
    Patches {
        count: usize,
        length: usize,
    },
    /// Every straight run of this length.
    Lines(usize),
    Cells(Vec<Move>),
}

impl Tuples {
    /// The default tuples, which were chosen by sweeps: see docs/learning.md.
    pub fn default_for(rules: Rules) -> Self {
        let (cells, longer) = (rules.cells(), rules.rows().max(rules.columns()));
        let lines = |more: usize| TupleGroup::Lines((rules.k() + more).min(longer).min(8));
        let patches = |count| TupleGroup::Patches { count, length: 8 };
        let mut groups = match rules.gravity() {
            _ if cells <= 9 => vec![TupleGroup::Walks { count: 1, length: cells }],
            true => vec![patches(cells), lines(0)],
            false if cells <= 49 => vec![patches(cells / 2), lines(0)],
            false => vec![lines(0), lines(1)],
        };
        groups.dedup();
        Self(groups)
    }

    pub fn shapes(&self, rules: Rules, dice: &mut Dice) -> Result<Vec<TupleShape>> {
        let mut shapes = Vec::new();
        for group in &self.0 {
            group.check(rules)?;
            match *group {
                TupleGroup::Walks { count, length } => {
                    shapes.extend((0..count).map(|_| walk(length, rules, dice)));
                }
                TupleGroup::Patches { count, length } => {
                    let windows = shuffled_windows(rules, dice);
                    let windows = windows.iter().cycle().take(count);
                    shapes.extend(windows.map(|window| patch(length, window, rules, dice)));
                }
                TupleGroup::Lines(length) => shapes.extend(lines(length, rules)),
                TupleGroup::Cells(ref cells) => {
                    shapes.push(TupleShape::new(cells.iter().copied(), false))
                }
            }
        }
        Ok(shapes)
    }
}

impl TupleGroup {
    fn read(text: &str) -> Option<Self> {
        let Some((kind, size)) = text.split_once(':') else {
            let cells: Option<Vec<_>> = text.split_whitespace().map(Move::named).collect();
            return cells.filter(|cells| !cells.is_empty()).map(Self::Cells);
        };
        let number = |text: &str| text.trim().parse().ok().filter(|&number| number > 0);
        let sizes = size.split_once(['x', '×']).and_then(|(a, b)| number(a).zip(number(b)));
        match kind.trim() {
            "walks" => sizes.map(|(count, length)| Self::Walks { count, length }),
            "patches" => sizes.map(|(count, length)| Self::Patches { count, length }),
            "lines" => number(size).map(Self::Lines),
            _ => None,
        }
    }

    fn count(&self) -> usize {
        match *self {
            Self::Walks { count, .. } | Self::Patches { count, .. } => count,
            Self::Lines(_) | Self::Cells(_) => 1,
        }
    }

    fn check(&self, rules: Rules) -> Result<()> {
        let (length, room) = match *self {
            Self::Walks { length, .. } | Self::Patches { length, .. } => (length, rules.cells()),
            Self::Lines(length) => (length, rules.rows().max(rules.columns())),
            Self::Cells(ref cells) => (cells.len(), rules.cells()),
        };
        let most = room.min(MAX_CELLS);
        if length <= most {
            return Ok(());
        }
        Err(Error::input(format!("the tuples of `{self}` have too many cells"))
            .fix(format!("on {rules} they can have {most}")))
    }
}

/// One of the eight cells around `cell`, or that cell if the step would leave the board.
fn king_step(cell: Move, rules: Rules, dice: &mut Dice) -> Move {
    cell.along(dice.pick(&DIRECTIONS), dice.pick(&[-1, 1]), rules).unwrap_or(cell)
}

fn walk(length: usize, rules: Rules, dice: &mut Dice) -> TupleShape {
    let mut cell = Move::at(dice.below(rules.columns()), dice.below(rules.rows()));
    let mut cells = Vec::new();
    while cells.len() < length {
        cells.extend((!cells.contains(&cell)).then_some(cell));
        cell = king_step(cell, rules, dice);
    }
    TupleShape::new(cells, false)
}

fn patch(length: usize, window: &[Move], rules: Rules, dice: &mut Dice) -> TupleShape {
    let mut cells = window.to_vec();
    cells.truncate(length);
    while cells.len() < length {
        let cell = king_step(dice.pick(&cells), rules, dice);
        cells.extend((!cells.contains(&cell)).then_some(cell));
    }
    TupleShape::new(cells, false)
}

fn run(from: Move, step: (isize, isize), length: usize, rules: Rules) -> Option<Vec<Move>> {
    (0..length as isize).map(|times| from.offset(step, times, rules)).collect()
}

/// Every window of k cells, up to symmetry, in random order.
fn shuffled_windows(rules: Rules, dice: &mut Dice) -> Vec<Vec<Move>> {
    let from = |cell| DIRECTIONS.into_iter().filter_map(move |step| window_from(cell, step, rules));
    let (mut windows, mut seen) = (Vec::new(), Vec::new());
    for window in Move::all(rules).flat_map(from) {
        let image = |at| TupleShape::new(window.iter().map(|cell| cell.image(at, rules)), false);
        if !seen.contains(&image(0)) {
            seen.extend(rules.symmetries().map(image));
            windows.insert(dice.below(windows.len() + 1), window);
        }
    }
    windows
}

/// One sliding tuple for each run of `length` that is distinct under shifts and symmetries.
fn lines(length: usize, rules: Rules) -> Vec<TupleShape> {
    let [up, right, rising, _] = DIRECTIONS;
    let is_up_its_own = rules.unblocked().symmetries().count() < 8;
    let steps = [right, rising].into_iter().chain(is_up_its_own.then_some(up));
    let rows = 0..if rules.gravity() { rules.rows() } else { 1 };
    steps
        .flat_map(|step| {
            rows.clone().filter_map(move |row| run(Move::at(0, row), step, length, rules))
        })
        .map(|cells| TupleShape::new(cells, true))
        .collect()
}

impl FromStr for Tuples {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |group: &str| {
            TupleGroup::read(&group.to_lowercase()).ok_or_else(|| {
                Error::input(format!("bad tuples {}", quoted(group.trim()))).fix(
                    "write `patches:40x8` or `walks:40x8` for 40 tuples of 8 cells, `lines:6`, \
                     or cells as in `a1 b2 c3`; commas join several",
                )
            })
        };
        let groups = text.split(',').map(read).collect::<Result<Vec<_>>>()?;
        if groups.iter().map(TupleGroup::count).fold(0, usize::saturating_add) > MAX_TUPLES {
            return Err(Error::input("there are too many tuples")
                .fix(format!("a network can have {MAX_TUPLES}")));
        }
        Ok(Self(groups))
    }
}

impl TryFrom<String> for Tuples {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Tuples> for String {
    fn from(tuples: Tuples) -> Self {
        tuples.0.iter().map(TupleGroup::to_string).collect::<Vec<_>>().join(",")
    }
}

impl fmt::Display for TupleGroup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Walks { count, length } => write!(f, "walks:{count}x{length}"),
            Self::Patches { count, length } => write!(f, "patches:{count}x{length}"),
            Self::Lines(length) => write!(f, "lines:{length}"),
            Self::Cells(cells) => f.write_str(&moves_text(cells)),
        }
    }
}
