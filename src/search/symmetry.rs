//! Moves at the root that are mirror images of each other, and so need only one search.

use crate::board::{Bits, Game, Move, Side};

/// The turns and flips of the board that leave a position and its evaluation as they are.
#[derive(Clone, Copy, Default)]
pub struct Symmetries(u8);

impl Symmetries {
    /// Every feature is the same left to right, but some tell the rows apart.
    #[inline(always)]
    pub fn of(game: &Game, rows_matter: bool) -> Self {
        let rules = game.rules();
        let most = if rows_matter || rules.gravity() { 2 } else { rules.symmetries() };
        let holds = |&symmetry: &usize| {
            let mut stones = game.moves().iter().enumerate();
            stones.all(|(ply, cell)| {
                game.stone(cell.image(symmetry, rules)) == Some(Side::after(ply))
            })
        };
        Self((1..most).filter(holds).fold(0, |set, symmetry| set | 1 << symmetry))
    }

    /// The images of `cell`, which may repeat or be `cell` itself.
    #[inline(always)]
    pub fn twins(self, cell: Move, game: &Game) -> impl Iterator<Item = Move> {
        let symmetries = u64::from(self.0).indices();
        symmetries.map(move |symmetry| cell.image(symmetry as usize, game.rules()))
    }
}
