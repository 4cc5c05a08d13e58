//! Look-up tables of a move's gain: what one more stone adds to a weighted sum of features.
//!
//! Along one direction, the gain depends only on a few cells on each side of the move. Those cells
//! form a [pattern](super::patterns), which indexes a table. A move then costs four look-ups,
//! whatever the formula and however large the board.

use std::sync::OnceLock;

use super::features::Owner;
use super::incremental_gains::PatternGains;
use super::linear::{Linear, Score, in_favour_of};
use super::patterns::{
    EMPTY, PATTERNS, PLACES, PatternStep, Steps, WALL, code, neighbour_shift, place,
};
use super::recount::FeatureCounter;
use super::shape::CellContent;
use crate::board::{Bits, Board, LONGEST_RUN, Layout, Move, PlainRules, Rules, windows_through};

/// The tables for one formula on one board, shared by every search that uses it.
pub struct Gains {
    /// The `PatternStep` of each pattern, for the searching side and then for the opponent.
    pub steps: [Box<Steps>; 2],
    /// How many neighbours on each side of a cell a pattern holds.
    pub reach: usize,
    /// A lower bound on a move's gain, for the searching side and for the opponent.
    pub least: [Score; 2],
    /// A 32-bit copy of `steps` for [`IncrementalGains`](super::IncrementalGains), built lazily.
    narrow: OnceLock<Option<PatternGains>>,
    /// The value of the tabled terms on the empty board, for the searching side.
    pub empty_value: Score,
}

impl Gains {
    pub fn new(linear: &Linear, plain: PlainRules, reach: usize) -> Self {
        let rules = *plain;
        let windows = Move::all(rules).map(|cell| windows_through(cell, rules)).sum::<usize>();
        let (runs, counter) =
            (RunValues::all(linear), FeatureCounter::<_, 0>::new(Layout::new(plain)));
        let [me, opp] =
            [Owner::Me, Owner::Opp].map(|owner| tabulate(linear, &runs, owner, rules, reach));
        let empty_shapes =
            linear.shapes().map(|(count, _, by)| by * count.of(&counter, [Board::EMPTY; 2], true));
        Self {
            narrow: OnceLock::new(),
            steps: [me.0, opp.0],
            reach,
            least: [me.1, opp.1],
            empty_value: (windows / rules.k()) as i64 * linear.window_value([0, 0])
                + empty_shapes.sum::<Score>(),
        }
    }

    /// The gains as 32-bit numbers; `None` if a gain is too large.
    pub fn narrow(&self) -> Option<&PatternGains> {
        let steps = [&*self.steps[0], &*self.steps[1]];
        self.narrow.get_or_init(|| PatternGains::new(steps, self.reach)).as_ref()
    }
}

/// Builds the step table of `owner`, and a lower bound on its gains.
fn tabulate(
    linear: &Linear,
    runs: &[RunValues],
    owner: Owner,
    rules: Rules,
    reach: usize,
) -> (Box<Steps>, Score) {
    let zeros = vec![0; PATTERNS + PLACES].into_boxed_slice();
    let mut steps: Box<Steps> = zeros.try_into().expect("the length is that of the type");
    if reach == 0 {
        // With no neighbours every move has pattern 0, so it must be marked as a possible threat.
        steps[0] = PatternStep::new(0, true).0;
        return (steps, 0);
    }

    let mut least_of_places = Score::MAX;
    for cell in Move::all(rules) {
        let gain = linear.place_gain(owner, cell, rules);
        steps[PATTERNS + place(cell)] = PatternStep::new(gain, false).0;
        least_of_places = least_of_places.min(gain);
    }

    let span = rules.k() - 1;
    let by_opp = |me| (0..=span - me).map(|opp| linear.window_gain(owner, [me, opp])).collect();
    let gains: Vec<Vec<Score>> = (0..=span).map(by_opp).collect();
    // A move's gain and threat flag in one window, given the window's other k - 1 cells.
    let window_step = |others: u64| {
        let count = |code| (0..span).filter(|at| others >> (2 * at) & 3 == code).count();
        let before = [count(code(Owner::Me)), count(code(Owner::Opp))];
        let gain = gains[before[0]][before[1]];
        let threatens = before[owner as usize] + 1 == span && count(EMPTY) == 1;
        if count(WALL) == 0 { PatternStep::new(gain, threatens) } else { PatternStep(0) }
    };
    let windows: Vec<PatternStep> = (0..1 << (2 * span)).map(window_step).collect();
    let mut least_of_patterns = 0;
    for pattern in 0..1 << (4 * reach) {
        let others = |behind: usize| pattern >> neighbour_shift(-(behind as isize), reach);
        let through = (0..=span).map(|behind| windows[others(behind) & (windows.len() - 1)]);
        let by_runs = runs.iter().map(|runs| runs.gain(owner, pattern, reach));
        let gain: Score = through.clone().map(PatternStep::gain).chain(by_runs).sum();
        steps[pattern] =
            PatternStep::new(gain, through.into_iter().any(PatternStep::may_threaten)).0;
        least_of_patterns = gain.min(least_of_patterns);
    }
    (steps, 4 * least_of_patterns + least_of_places)
}

/// The value, for the searching side, of each run of cells under all shapes of one length.
struct RunValues {
    length: usize,
    /// The value of each run, indexed by its cells at two bits each.
    values: Vec<Score>,
}

impl RunValues {
    fn all(linear: &Linear) -> Vec<Self> {
        let is_used = |length: &usize| linear.shapes().any(|(_, shape, _)| shape.len() == *length);
        (2..=LONGEST_RUN).filter(is_used).map(|length| Self::new(linear, length)).collect()
    }

    fn new(linear: &Linear, length: usize) -> Self {
        let mut values = vec![0; 1 << (2 * length)];
        for (count, shape, weight) in linear.shapes().filter(|(_, shape, _)| shape.len() == length)
        {
            for (run, value) in (0_u64..).zip(&mut values) {
                let content = |at: usize| match run >> (2 * at) & 3 {
                    EMPTY => CellContent::Empty,
                    WALL => CellContent::Outside,
                    stone if stone == code(count.owner) => CellContent::Own,
                    _ => CellContent::Opposing,
                };
                *value += weight * Score::from(shape.matches(content));
            }
        }
        Self { length, values }
    }

    /// What `owner` gains in these runs by a stone whose neighbours form `pattern`.
    fn gain(&self, owner: Owner, pattern: usize, reach: usize) -> Score {
        let middle = 2 * reach;
        let before = pattern >> middle << (middle + 2) | pattern & ((1 << middle) - 1);
        let after = before | (code(owner) as usize) << middle;
        let change = |behind: usize| {
            let value =
                |line: usize| self.values[line >> (middle - 2 * behind) & (self.values.len() - 1)];
            value(after) - value(before)
        };
        in_favour_of(owner, (0..self.length).map(change).sum())
    }
}
