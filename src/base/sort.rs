//! One stable sort for all code that is not hot.
//!
//! The standard sorts are compiled anew for each closure, at a tenth of a second each.

use std::cmp::Ordering;

/// Sorts that give the order of `sort_by` and `sort_by_key`, a few times more slowly.
pub trait SharedSort<T> {
    fn shared_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn shared_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.shared_sort_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> SharedSort<T> for [T] {
    fn shared_sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &mut |one, other| compare(&self[one], &self[other]));
        for (at, other) in swaps.into_iter().enumerate() {
            self.swap(at, other);
        }
    }
}

/// For each index in turn, the index to swap it with, so that the items end in order.
#[inline(never)]
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    for at in 0..count {
        // An earlier swap has moved the item on.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn the_order_is_that_of_the_standard_sort() {
        let mut dice = Dice::new(1);
        for count in 0..200 {
            let mut ours: Vec<_> = (0..count).map(|at| (dice.below(20), at)).collect();
            let mut theirs = ours.clone();
            ours.shared_sort_by_key(|item| item.0);
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
        }
    }
}
