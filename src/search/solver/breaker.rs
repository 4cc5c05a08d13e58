//! Proves that an attacker cannot win on a free board, by the Maker-Breaker game.
//!
//! In that game the attacker, Maker, needs a line, and the defender, Breaker, only blocks. A
//! strategy for Breaker also holds in the real game. A win for Maker proves nothing there, so
//! Breaker tries only its most promising moves, while every move of Maker's is answered.
//!
//! Relevancy zones, vertex domination and partial pairing are from Hsu, Ko, Chen, Wei, Hsueh and
//! Wu, "On solving the 7,7,5-game and the 8,8,5-game" (2020).
//!
//! A position is a list of gaps: the empty cells of each window that Maker can still fill. A proof
//! returns its relevancy zone: Breaker holds even if Maker is given every cell outside it.

use super::pairing::{Cells, MAX_CELLS, Pairing};
use super::table::ScoreBounds;
use crate::board::Bits;
use crate::search::budget::Budget;

/// How many of Breaker's moves, by potential, are tried for a pairing.
const CANDIDATES: usize = 10;
/// A gap's potential is 2^-(its cells), in units of `2^-POTENTIAL_BITS`.
pub const POTENTIAL_BITS: u32 = 20;

/// Remembers the most moves of Maker's that Breaker holds out against, with Maker to move.
pub trait BreakerTable {
    /// `key` is the cells of all the gaps, and the stones that Maker has played in this search.
    fn probe(&self, key: [Cells; 2]) -> ScoreBounds;
    fn store(&self, key: [Cells; 2], known: ScoreBounds);
}

pub struct BreakerSearch<'a, 'b> {
    table: &'a dyn BreakerTable,
    budget: &'a mut Budget<'b>,
    /// The node count at which this search gives up.
    limit: u64,
    pairing: Pairing,
}

impl<'a, 'b> BreakerSearch<'a, 'b> {
    pub fn new(table: &'a dyn BreakerTable, budget: &'a mut Budget<'b>, nodes: u64) -> Self {
        Self { table, limit: budget.nodes + nodes, budget, pairing: Pairing::new() }
    }

    /// Whether it finds how Breaker keeps Maker from filling any of `gaps` in `moves` moves; `None`
    /// if the nodes run out first. The gaps of one line should be adjacent.
    pub fn holds(mut self, gaps: &[Cells], moves: i32, maker_is_next: bool) -> Option<bool> {
        let (gaps, _) = after_maker(gaps, 0, moves);
        let holds = match maker_is_next {
            true => {
                self.pairing.shortfall(&gaps, 0, 1) == 0 || self.maker(gaps, 0, moves).is_some()
            }
            false => self.breaker(&gaps, 0, moves).is_some(),
        };
        (holds || !self.is_spent()).then_some(holds)
    }

    fn is_spent(&mut self) -> bool {
        self.budget.nodes > self.limit || self.budget.is_spent()
    }

    /// The zone of a proof with Maker to move, who has played `stones` and has `moves` left.
    fn maker(&mut self, mut gaps: Vec<Cells>, stones: Cells, moves: i32) -> Option<Cells> {
        let (paired, dominators) = remove_pairs(&mut gaps);
        if gaps.is_empty() {
            return Some(paired);
        }
        let (cells, potentials) = potentials(&gaps);
        let (key, nodes_before) = ([cells, stones], self.budget.nodes);
        let known = self.table.probe(key);
        if let Some(bound) = known.settles(moves - 1) {
            // The table has no room for the zone, so it is taken to be every cell that matters.
            return (bound >= moves).then_some(paired | cells);
        }
        let (mut unanswered, mut tried, mut zone) = (cells, 0, Some(paired));
        while let (Some(so_far), Some(cell)) = (zone, most_urgent(unanswered, &potentials)) {
            let (stone, better) = (1 << cell, dominators[cell as usize] & tried);
            unanswered ^= stone;
            if better != 0 {
                zone = Some(so_far | better);
                continue;
            }
            if self.is_spent() {
                return None;
            }
            self.budget.nodes += 1;
            self.pairing.avoided = unanswered;
            let (rest, too_long) = after_maker(&gaps, stone, moves - 1);
            zone = self.breaker(&rest, stones | stone, moves - 1).map(|answer| {
                // The same reply and proof answer every move outside their zone.
                unanswered &= answer | too_long;
                so_far | answer | too_long
            });
            tried |= stone;
        }
        if zone.is_some() || !self.is_spent() {
            let found = moves - i32::from(zone.is_none());
            let nodes = self.budget.nodes - nodes_before;
            self.table.store(key, known.with_result(moves - 1, found, nodes));
        }
        zone
    }

    /// As [`maker`](Self::maker), with Breaker to move.
    fn breaker(&mut self, gaps: &[Cells], stones: Cells, moves: i32) -> Option<Cells> {
        if gaps.is_empty() {
            return Some(0);
        }
        let (cells, potentials) = potentials(gaps);
        let defences = cells & defences(gaps);
        // The moves that come closest to a pairing of all the gaps, and the cells that they lack.
        let (mut candidates, mut closest, mut least) = (defences, 0, u32::MAX - 1);
        for _ in 0..CANDIDATES {
            let Some(cell) = most_urgent(candidates, &potentials) else { break };
            let stone = 1 << cell;
            candidates ^= stone;
            self.budget.nodes += 1;
            match self.pairing.shortfall(gaps, stone, least + 1) {
                0 => return Some(self.pairing.paired | stone),
                shortfall if shortfall < least => (closest, least) = (stone, shortfall),
                shortfall if shortfall == least => closest |= stone,
                _ => {}
            }
        }
        let after = |cell| gaps.iter().copied().filter(|gap| !gap.has(cell)).collect();
        let potential_after = |&cell: &u32| {
            let mut rest = after(cell);
            remove_pairs(&mut rest);
            rest.into_iter().map(potential).sum::<u32>()
        };
        let mut hold = |cell| Some(self.maker(after(cell), stones, moves)? | 1 << cell);
        let first = closest.indices().min_by_key(potential_after)?;
        // The first choice is seldom wrong, but one mistake would fail the whole proof.
        hold(first).or_else(|| hold(most_urgent(defences ^ 1 << first, &potentials)?))
    }
}

fn potential(gap: Cells) -> u32 {
    1 << (POTENTIAL_BITS - gap.count())
}

/// The gaps after Maker plays `stone`, and the cells of those that `moves` more cannot fill. A gap
/// that contains its neighbour is left out too, since it is never filled first.
fn after_maker(gaps: &[Cells], stone: Cells, moves: i32) -> (Vec<Cells>, Cells) {
    let (mut rest, mut too_long) = (Vec::<Cells>::with_capacity(gaps.len()), 0);
    for gap in gaps {
        let gap = gap & !stone;
        if gap.count() as i32 > moves {
            too_long |= gap;
        } else if rest.last().is_none_or(|last| last & !gap != 0) {
            while rest.pop_if(|last| gap & !*last == 0).is_some() {}
            rest.push(gap);
        }
    }
    (rest, too_long)
}

/// Pairs any two cells that lie in the same gaps, and removes those gaps: partial pairing.
///
/// Returns the paired cells, and for each other cell those that lie in all of its gaps. They
/// dominate it: a move on one of them is at least as good.
fn remove_pairs(gaps: &mut Vec<Cells>) -> (Cells, [Cells; MAX_CELLS]) {
    let mut paired = 0;
    loop {
        let (mut cells, mut dominators) = (0, [Cells::MAX; MAX_CELLS]);
        for &gap in &*gaps {
            cells |= gap;
            gap.indices().for_each(|cell| dominators[cell as usize] &= gap);
        }
        let before = paired;
        for cell in cells.indices() {
            let others = dominators[cell as usize] ^ 1 << cell;
            let twin = others.indices().find(|&other| dominators[other as usize].has(cell));
            if let Some(twin) = twin.filter(|_| dominators[cell as usize] & paired == 0) {
                paired |= 1 << cell | 1 << twin;
            }
        }
        if paired == before {
            return (paired, dominators);
        }
        gaps.retain(|gap| gap & paired == 0);
    }
}

/// The cells of all the gaps, and for each cell the potential of the gaps that it lies in.
fn potentials(gaps: &[Cells]) -> (Cells, [u32; MAX_CELLS]) {
    let (mut cells, mut potentials) = (0, [0; MAX_CELLS]);
    for &gap in gaps {
        cells |= gap;
        let potential = potential(gap);
        gap.indices().for_each(|cell| potentials[cell as usize] += potential);
    }
    (cells, potentials)
}

fn most_urgent(cells: Cells, potentials: &[u32; MAX_CELLS]) -> Option<u32> {
    cells.indices().max_by_key(|&cell| potentials[cell as usize])
}

/// The moves that leave Maker neither a win in one nor a move that threatens two.
fn defences(gaps: &[Cells]) -> Cells {
    let (mut defences, mut in_twos) = (Cells::MAX, 0);
    for (at, &gap) in gaps.iter().enumerate() {
        if !gap.without_lowest().any() {
            defences &= gap;
        } else if !gap.without_lowest().without_lowest().any() {
            if gap & in_twos != 0 {
                let crossing = |&&other: &&Cells| other & gap != 0 && other.count() == 2;
                gaps[..at].iter().filter(crossing).for_each(|other| defences &= gap | other);
            }
            in_twos |= gap;
        }
    }
    defences
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::HashMap;

    use super::*;
    use crate::base::dice::Dice;
    use crate::base::system::Stop;

    impl BreakerTable for RefCell<HashMap<[Cells; 2], ScoreBounds>> {
        fn probe(&self, key: [Cells; 2]) -> ScoreBounds {
            self.borrow().get(&key).copied().unwrap_or(ScoreBounds::NONE)
        }

        fn store(&self, key: [Cells; 2], known: ScoreBounds) {
            self.borrow_mut().insert(key, known);
        }
    }

    /// Whether Maker, to move, fills a gap in `moves` moves, by trying every move of both sides.
    fn maker_wins(gaps: &[Cells], moves: u32) -> bool {
        let cells = gaps.iter().filter(|gap| gap.count() <= moves).fold(0, |all, gap| all | gap);
        cells.indices().any(|cell| {
            let gaps: Vec<Cells> = gaps.iter().map(|gap| gap & !(1 << cell)).collect();
            gaps.contains(&0)
                || (cells != 1 << cell)
                    && (cells ^ 1 << cell).indices().all(|reply| {
                        let open = gaps.iter().copied().filter(|gap| !gap.has(reply));
                        maker_wins(&open.collect::<Vec<_>>(), moves - 1)
                    })
        })
    }

    #[test]
    fn breaker_holds_only_where_a_full_search_agrees_and_nearly_always_there() {
        let (mut dice, stop, mut tally) = (Dice::new(1), Stop::default(), [0; 3]);
        for _ in 0..400 {
            let (cells, count, moves) = (7 + dice.below(3), 5 + dice.below(10), 3 + dice.below(3));
            let mut gap = |_| (0..4).fold(0, |gap: Cells, _| gap | 1 << dice.below(cells));
            let gaps: Vec<Cells> = (0..count).map(&mut gap).collect();
            let (table, mut budget) = (RefCell::default(), Budget::new(u64::MAX, 0, None, &stop));
            let search = BreakerSearch::new(&table, &mut budget, 1 << 20);
            let holds = search.holds(&gaps, moves as i32, true) == Some(true);
            let wins = maker_wins(&gaps, moves as u32);
            assert!(!(holds && wins), "{gaps:?} in {moves}");
            tally[usize::from(holds) + 2 * usize::from(wins)] += 1;
        }
        let [missed, held, lost] = tally;
        assert!(missed < 20 && held > 50 && lost > 50, "{tally:?}");
    }
}
