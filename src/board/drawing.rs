//! Boards as pictures: read from their rows, and drawn with labels.

use super::game::{Game, Side};
use super::history::find_history;
use super::moves::Move;
use super::pasted::read_cells;
use super::rules::Rules;
use crate::base::error::{Result, quoted};

/// How a blocked cell is drawn. It is not `#`, which starts a comment in a file of positions.
const BLOCKED_MARK: char = '*';

impl Game {
    /// The position whose rows, from the top, are `board`. An empty cell is `.`, `-` or `_`.
    /// A blocked cell is `*`, or is drawn as empty.
    /// Lists as Python prints them, grids with bars, and numbers for cells are read too.
    ///
    /// The game's [`moves`](Game::moves) are one legal order; an unreachable board is refused.
    ///
    /// ```
    /// use ttt_lab::{Game, Side};
    ///
    /// let game = Game::from_board("3x3".parse()?, "..O/.X./.X.")?;
    /// assert_eq!((game.to_move(), game.moves().len()), (Side::O, 3));
    /// # Ok::<(), ttt_lab::Error>(())
    /// ```
    pub fn from_board(rules: Rules, board: &str) -> Result<Self> {
        read_cells(rules, board)
            .and_then(|cells| Self::from_stones(rules, Move::all(rules).zip(cells), Side::X))
            .map_err(|error| error.within(format!("board {}", quoted(board.trim()))))
    }

    /// Builds a position from each cell's owner. The cells must be distinct and on the board. If O
    /// `began` the game the sides are swapped, since X always moves first in a `Game`.
    pub(crate) fn from_stones(
        rules: Rules,
        cells: impl Iterator<Item = (Move, Option<Side>)>,
        began: Side,
    ) -> Result<Self> {
        let stones: Vec<_> =
            cells.filter_map(|(cell, owner)| Some((cell, owner?.seen_from(began)))).collect();
        let mut game = Self::new(rules);
        game.play_all(&find_history(rules, &stones, began)?);
        Ok(game)
    }

    /// The board with its row numbers and column letters, and no final line break.
    pub fn diagram(&self) -> String {
        self.diagram_with(|_, mark| format!(" {mark}"))
    }

    /// The character for `cell` in a drawing.
    pub(crate) fn symbol(&self, cell: Move, empty: char) -> char {
        match self.stone(cell) {
            Some(Side::X) => 'X',
            Some(Side::O) => 'O',
            None if self.rules().is_blocked(cell) => BLOCKED_MARK,
            None => empty,
        }
    }

    /// Draws the board. `spaced` pads each cell's mark and, given no cell, each column's letter.
    pub(crate) fn diagram_with(&self, spaced: impl Fn(Option<Move>, char) -> String) -> String {
        let rules = self.rules();
        let margin = rules.rows().to_string().len();
        let line = |label: String, mark: &dyn Fn(usize) -> String| {
            let marks: String = (0..rules.columns()).map(mark).collect();
            format!("{label:>margin$} {}", marks.trim_end())
        };
        let mark = |cell| spaced(Some(cell), self.symbol(cell, '-'));
        let rows = (0..rules.rows())
            .rev()
            .map(|row| line((row + 1).to_string(), &|column| mark(Move::at(column, row))));
        let letters =
            line(String::new(), &|column| spaced(None, Move::at(column, 0).letter().into()));
        rows.chain([letters]).collect::<Vec<_>>().join("\n")
    }
}
