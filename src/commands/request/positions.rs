//! The settings that give a job its positions.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::argument::Argument;
use super::job::setters;
use super::settings::{Form, HasSettings, Settings};
use super::values::{FromText, check_range};
use crate::base::error::{Error, Result, quoted};
use crate::base::system::{Context, Stop};
use crate::board::{Game, Notation, Rules};
use crate::files::{Lines, MAX_POSITIONS, Position, PositionFormat, PositionReader, is_pipe};

/// The positions that a job is asked about: by default the empty board. A [`Game`], or a `Vec` of
/// them, converts into this.
///
/// ```
/// use ttt_lab::{Context, Job, Positions, Solve};
///
/// let positions = Positions::moves("3340").columns_from(0);
/// let rows = Solve::new("6x7".parse()?).positions(positions).rows(&Context::new())?;
/// assert_eq!(rows[0].position().text(), "d1 d2 e1 a1");
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Positions {
    moves: Option<String>,
    board: Option<String>,
    pub(crate) file: Option<PathBuf>,
    /// Positions given as a list: each is a game, or the text of moves or of a board.
    list: Option<Vec<Argument>>,
    pub(crate) notation: Notation,
}

/// A job's positions, read lazily. There is at least one.
pub struct PositionStream {
    pub positions: Box<dyn Iterator<Item = Result<Position>> + Send>,
    /// The number of positions. It is unknown for a pipe, whose writer may wait for each answer
    /// before it sends more.
    pub total: Option<usize>,
    /// A signal that interrupts a blocked read of the positions from a pipe.
    pub halt: Stop,
}

impl PositionStream {
    /// Reads up to `most` positions. A bad position fails the whole batch.
    pub fn batch(&mut self, most: usize) -> Result<Vec<Position>> {
        self.positions.by_ref().take(most).collect()
    }
}

impl Positions {
    /// The positions in a file, in any form that `--positions` reads; `-` is standard input.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { file: Some(path.into()), ..Self::default() }
    }

    /// The position after these moves, as `--moves` reads them.
    pub fn moves(moves: impl Into<String>) -> Self {
        Self { moves: Some(moves.into()), ..Self::default() }
    }

    /// The position on this board, as [`Position::from_board`] reads it.
    pub fn board(board: impl Into<String>) -> Self {
        Self { board: Some(board.into()), ..Self::default() }
    }

    setters! {
        /// Sets the number of the leftmost column in the moves given: 0 or, by default, 1.
        #[must_use]
        columns_from: usize => notation.columns_from;
        /// Reads each move as its steps right of the centre and up from it, as in `0,0, -1,2`.
        #[must_use]
        offsets: bool => notation.offsets;
    }

    /// Opens the positions. `precheck` is first called on each, so that a bad one is refused before
    /// any work. A pipe cannot be read twice, so only its first position is checked ahead.
    pub(crate) fn open(
        &self,
        rules: Rules,
        context: &Context,
        mut precheck: impl FnMut(&Position) -> Result<()>,
    ) -> Result<PositionStream> {
        self.open_checked(rules, context, &mut precheck)
    }

    fn open_checked(
        &self,
        rules: Rules,
        context: &Context,
        precheck: &mut dyn FnMut(&Position) -> Result<()>,
    ) -> Result<PositionStream> {
        let (format, halt) = (self.format(rules)?, Stop::default());
        let (stop, mut total) = (context.stop.clone(), 0);
        let mut count = |position: &Position| {
            total += 1;
            stop.check().and_then(|()| precheck(position))
        };
        let positions: Box<dyn Iterator<Item = _> + Send> = match &self.file {
            Some(path) if is_pipe(path) => {
                let lines = Lines::open_pipe(path, vec![stop.clone(), halt.clone()])?;
                let mut positions =
                    PositionReader::new(lines, format)?.warning_in(context).peekable();
                positions.peek().cloned().transpose()?.iter().try_for_each(count)?;
                return Ok(PositionStream { positions: Box::new(positions), total: None, halt });
            }
            Some(path) => {
                PositionReader::open(path, format, context)?
                    .try_for_each(|position| count(&position?))?;
                // Stop at the counted total, since the job's own output may be appended to this
                // file.
                Box::new(PositionReader::new(Lines::open(path)?, format)?.take(total))
            }
            None => {
                let positions = self.listed(format)?;
                positions.iter().try_for_each(count)?;
                Box::new(positions.into_iter().map(Ok))
            }
        };
        let positions = Box::new(positions.map(move |position| stop.check().and(position)));
        Ok(PositionStream { positions, total: Some(total), halt })
    }

    /// The job's single start position. It is an error if O moved first in it.
    pub(crate) fn start(&self, rules: Rules) -> Result<Game> {
        self.first(rules)?.game_begun_by_x().cloned().map_err(|error| error.about("board"))
    }

    pub(crate) fn first(&self, rules: Rules) -> Result<Position> {
        let mut stream = self.open(rules, &Context::new(), |_| Ok(()))?;
        stream.positions.next().expect("there is at least one")
    }

    /// The name of the setting, `board` or `moves`, that gave a single position, if either did.
    pub(crate) fn given_by(&self) -> Option<&'static str> {
        self.board.as_ref().map(|_| "board").or(self.moves.as_ref().map(|_| "moves"))
    }

    /// Reads the setting `positions`: the path of a file, or else a list of positions.
    pub(crate) fn read(&mut self, arguments: &[Argument]) -> Result<()> {
        match arguments {
            [Argument::Text(path)] => self.file = Some(PathBuf::from_os_text(path, "positions")?),
            list => {
                check_range(list.len() as u64, "positions", 0..=MAX_POSITIONS as u64)?;
                self.list = Some(list.to_vec());
            }
        }
        Ok(())
    }

    fn format(&self, rules: Rules) -> Result<PositionFormat> {
        Ok(PositionFormat { rules, notation: self.notation.checked()? })
    }

    fn listed(&self, format: PositionFormat) -> Result<Vec<Position>> {
        let one = match self {
            Self { list: Some(list), .. } => return read_list(list, format),
            Self { board: Some(board), .. } => Position::from_board(format.rules, board),
            Self { moves, .. } => format.moves(moves.as_deref().unwrap_or_default()),
        };
        let name = if self.board.is_some() { "board" } else { "moves" };
        Ok(vec![one.map_err(|error| error.about(name))?])
    }
}

fn read_list(list: &[Argument], format: PositionFormat) -> Result<Vec<Position>> {
    if list.is_empty() {
        return Err(Error::input("the job was given no positions"));
    }
    let rules = format.rules;
    let read = |(at, argument): (usize, &Argument)| match argument {
        Argument::Game(game) if game.rules() == rules => Ok(Position::played((**game).clone())),
        Argument::Game(game) => {
            Err(Error::input(format!("a job on {rules} was given a game of {}", game.rules())))
        }
        Argument::Position(text) => {
            format.either(text, None).map_err(|error| error.within(format!("positions[{at}]")))
        }
        _ => Err(Error::input(format!("positions[{at}] is not a position"))),
    };
    list.iter().enumerate().map(read).collect()
}

impl From<Vec<Game>> for Positions {
    fn from(games: Vec<Game>) -> Self {
        let list = games.into_iter().map(|game| Argument::Game(game.into())).collect();
        Self { list: Some(list), ..Self::default() }
    }
}

impl From<Game> for Positions {
    fn from(game: Game) -> Self {
        vec![game].into()
    }
}

impl HasSettings for Positions {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("moves", "MOVES", |given| &mut given.moves)
            .help(
                "The position after these moves: cells such as \"b2 a1\", or under \
                 gravity columns such as 4453",
            )
            .signed();
        settings
            .value("board", "ROWS", |given| &mut given.board)
            .help(
                "The position with these rows, from the top, such as ..O/.X./.X.; `o` \
                 after them says that O is to move",
            )
            .excludes(&["moves"])
            .signed();
        settings
            .arguments("positions", "FILE", Self::read)
            .form(Form::One)
            .help("A file with one position a line, or CSV or JSON; - is standard input")
            .excludes(&["moves", "board"]);
        settings.group(|given| &mut given.notation);
    }
}

impl HasSettings for Notation {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("columns_from", "N", |notation| &mut notation.columns_from)
            .help("The number of the leftmost column in the moves that you give")
            .default_text(Self::default().columns_from)
            .choices(&["0", "1"]);
        settings
            .switch("offsets", |notation| &mut notation.offsets)
            .help("Read each move as steps right and up from the centre, as in 0,0, -1,2");
    }
}

impl FromText for RangeInclusive<usize> {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let ends = low.trim().parse().ok().zip(high.trim().parse().ok());
        ends.map(|(low, high)| low..=high).ok_or_else(|| {
            Error::input(format!("bad {name} {}", quoted(text)))
                .fix("write a number of stones, or a range such as `8..20`")
        })
    }
}

pub fn check_plies(plies: &RangeInclusive<usize>, rules: Rules) -> Result<()> {
    let (&low, &high) = (plies.start(), plies.end());
    if low <= high && high < rules.playable_cells() {
        return Ok(());
    }
    let fix = format!(
        "write a number of stones, or a range from low to high within `0..{}`",
        rules.playable_cells() - 1
    );
    Err(Error::input(format!("bad plies `{low}..{high}`")).fix(fix).about("plies"))
}
