//! One position, and the text that names it in results.

use super::side::read_side;
use crate::base::error::{Error, Result, quoted};
use crate::board::pasted::{is_cell, is_digits, is_list, read_cells};
use crate::board::{Game, Move, Notation, Rules, Side, moves_text};
use crate::files::sheet::Cell;

/// The rules and the notation under which a text is read as a position.
#[derive(Clone, Copy)]
pub struct PositionFormat {
    pub rules: Rules,
    pub notation: Notation,
}

/// A position to study, with the text that names it in results and any label that it came with.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) game: Game,
    /// The side that moved first as the user sees it. In `game` that side is always X.
    pub(crate) began: Side,
    pub(crate) text: String,
    pub(crate) label: Option<String>,
    /// The line in the file, from 1; 0 if the position is not from a file.
    pub(crate) line: usize,
    /// Whether this is the empty board only because the file's field was empty.
    pub(crate) is_blank: bool,
}

impl Position {
    /// The game at this point. X begins every [`Game`], so if O [`began`](Self::began) here, the
    /// sides are swapped in it. The moves, and their values for the side to move, are unaffected.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Who moved first: X, unless the stated side to move shows that it was O.
    pub fn began(&self) -> Side {
        self.began
    }

    /// Whose turn it is, on the board as it was given.
    pub fn to_move(&self) -> Side {
        self.game.to_move().seen_from(self.began)
    }

    /// The text of the `position` column: the moves, or the board if given as one. It is empty for
    /// the empty board. If O began, it is the board and the side to move.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The label from the file, such as a score or a name.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// The position after `moves`, as [`Game::from_moves`] reads them.
    pub fn from_moves(rules: Rules, moves: &str) -> Result<Self> {
        PositionFormat { rules, notation: Notation::default() }.moves(moves)
    }

    /// A position that results name by its moves.
    pub(crate) fn played(game: Game) -> Self {
        let text = moves_text(game.moves());
        Self { text, game, began: Side::X, label: None, line: 0, is_blank: false }
    }

    /// The position with these rows, as [`Game::from_board`] reads them. The side to move may
    /// follow, as in `XX./OO./... o`.
    pub fn from_board(rules: Rules, board: &str) -> Result<Self> {
        Self::from_board_for(rules, board, None)
    }

    pub(super) fn from_board_for(rules: Rules, text: &str, mover: Option<Side>) -> Result<Self> {
        let ends = text.trim_end().rmatch_indices([' ', ',', ';', '\t', '\n']).take(4);
        let mut stated = ends.filter_map(|(at, _)| {
            let side = read_side(&text[at + 1..])?;
            Some((read_cells(rules, &text[..at]).ok()?, Some(side)))
        });
        let read = read_cells(rules, text).map(|cells| (cells, None));
        read.or_else(|error| stated.next().ok_or(error))
            .and_then(|(cells, own)| {
                Self::from_cells(rules, Move::all(rules).zip(cells).collect(), own.or(mover))
            })
            .and_then(|position| position.check_mover(mover))
            .map_err(|error| error.within(format!("board {}", quoted(text.trim()))))
    }

    /// `mover` is the side to move, if it is stated.
    pub(super) fn from_cells(
        rules: Rules,
        cells: Vec<(Move, Option<Side>)>,
        mover: Option<Side>,
    ) -> Result<Self> {
        let count = |side| cells.iter().filter(|cell| cell.1 == Some(side)).count();
        let began = match mover {
            Some(Side::O) if count(Side::O) == count(Side::X) => Side::O,
            Some(Side::X) if count(Side::O) == count(Side::X) + 1 => Side::O,
            _ => Side::X,
        };
        Self::drawn(Game::from_stones(rules, cells.into_iter(), began)?, began).check_mover(mover)
    }

    /// Applies a stated side to move to a position given as moves, which do not say who began.
    pub(super) fn with_mover(self, mover: Option<Side>) -> Result<Self> {
        match (mover, self.to_move()) {
            (Some(Side::O), Side::X) => Ok(Self::drawn(self.game, Side::O)),
            _ => self.check_mover(mover),
        }
    }

    fn check_mover(self, mover: Option<Side>) -> Result<Self> {
        let Some(mover) = mover.filter(|&side| side != self.to_move()) else { return Ok(self) };
        Err(Error::input(format!("{mover} is said to move, but it is {}'s turn", mover.other()))
            .fix("correct it; if it is not the side to move, give it a column named `label`"))
    }

    /// The game, or an error if O moved first, for jobs that can only show X as the first mover.
    pub(crate) fn game_begun_by_x(&self) -> Result<&Game> {
        let refuse = || {
            Error::input("O began this game, but here X always does")
                .fix("exchange X and O on the board")
        };
        (self.began == Side::X).then_some(&self.game).ok_or_else(refuse)
    }

    /// The board with its row numbers and column letters.
    pub(crate) fn diagram(&self) -> String {
        self.as_given(self.game.diagram())
    }

    /// Swaps X and O in a `picture` of the game if O began, to match the user's input.
    pub(crate) fn as_given(&self, picture: String) -> String {
        let exchanged = |c| match c {
            'X' => 'O',
            'O' => 'X',
            _ => c,
        };
        if self.began == Side::X { picture } else { picture.chars().map(exchanged).collect() }
    }

    /// The label, as a number if it is a whole one.
    pub(crate) fn label_cell(&self) -> Cell {
        let whole =
            |label: &str| label.parse().ok().filter(|number: &i32| number.to_string() == label);
        self.label().and_then(whole).map_or_else(|| self.label().into(), Cell::from)
    }

    /// A position that results name by its board, because the order of its moves is only a guess.
    fn drawn(game: Game, began: Side) -> Self {
        let text = String::new();
        let mut drawn = Self { text, game, began, label: None, line: 0, is_blank: false };
        if began == Side::O {
            let mover = drawn.to_move().to_string().to_lowercase();
            drawn.text = format!("{} {mover}", drawn.as_given(drawn.game.to_string()));
        } else if !drawn.game.moves().is_empty() {
            drawn.text = drawn.game.to_string();
        }
        drawn
    }

    pub(super) fn labelled(self, label: &str) -> Self {
        Self { label: (!label.is_empty()).then(|| label.to_owned()), ..self }
    }
}

impl PositionFormat {
    /// Reads `text` as moves, which may be written as a Python or JSON list.
    pub fn moves(self, text: &str) -> Result<Position> {
        let moves = if is_list(text) { &text.replace(['[', ']', '\'', '"'], " ") } else { text };
        match self.notation.read(self.rules, moves) {
            Err(_) if is_rounded(moves) => Err(self.rounded(moves)),
            read => read.map(Position::played),
        }
    }

    /// Reads `text` as moves or as a board, whichever it looks like.
    pub fn either(self, text: &str, mover: Option<Side>) -> Result<Position> {
        if is_board(text) {
            return Position::from_board_for(self.rules, text, mover);
        }
        // A data frame writes `4453.0` if the column has a missing value. A float keeps 15 digits.
        let is_exact = |run: &&str| run.len() <= 15 && is_digits(run);
        match self.moves(text.strip_suffix(".0").filter(is_exact).unwrap_or(text)) {
            Ok(position) if !self.is_nested_board(text) => position.with_mover(mover),
            Err(error) if !self.is_pasted(text) => Err(error),
            _ => Position::from_board_for(self.rules, text, mover),
        }
    }

    fn is_nested_board(self, text: &str) -> bool {
        text.matches('[').count() > 1 && read_cells(self.rules, text).is_ok()
    }

    /// Whether `text`, which did not parse as moves, looks like a pasted board.
    fn is_pasted(self, text: &str) -> bool {
        let words = text.split(|c: char| c.is_whitespace() || "[],'\"".contains(c));
        text.contains(['|', '/', '\n'])
            || read_cells(self.rules, text).is_ok()
            || is_list(text) && words.clone().all(is_cell)
            || words.filter(|word| !word.is_empty() && is_cell(word)).count() >= self.rules.cells()
    }

    pub(super) fn rounded(self, text: &str) -> Error {
        let cause = format!("{} is a number that a spreadsheet has rounded", quoted(text.trim()));
        let fix =
            "enter the moves again in a column formatted as text, or as cells such as `d1 d2`";
        self.notation.with_advice(Error::input(cause).fix(fix), self.rules, text)
    }
}

pub fn is_mark(c: char) -> bool {
    matches!(c, '.' | '-' | '_' | '*' | 'x' | 'X' | 'o' | 'O')
}

/// Whether `text` starts as a board does. `o` and `o8` are moves on a wide board.
pub fn is_board(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.starts_with(is_mark) && (text.contains('/') || word.len() > 1 && word.chars().all(is_mark))
}

/// Whether a spreadsheet read a move string such as `4453...` as a number, and rounded it.
pub fn is_rounded(text: &str) -> bool {
    let text = text.trim();
    let exponent = text.split_once(['e', 'E']).is_some_and(|(digits, power)| {
        digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte))
            && !digits.is_empty()
            && (power.starts_with('+') || digits.contains('.'))
    });
    exponent || text.len() > 15 && text.ends_with('0') && is_digits(text)
}

/// Undoes the apostrophe that keeps a spreadsheet from rewriting text.
pub fn unguarded(field: &str) -> &str {
    field.strip_prefix('\'').unwrap_or(field)
}
