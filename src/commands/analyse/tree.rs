//! The `tree` of `analyse`: one agent's search of one position, in a file.

use std::path::Path;

use super::Analyse;
use crate::agent::Entrant;
use crate::base::dice::{DiceSource, Purpose};
use crate::base::error::{Error, Result, message, quoted, set, setting};
use crate::base::system::Context;
use crate::base::text::counted;
use crate::board::Game;
use crate::commands::request::{Lineup, PositionStream};
use crate::files::Position;
use crate::report::{TracedSearch, TreeFormat};
use crate::store::{JobInputs, OutputFile, folder_of};

/// The most nodes in a traced search tree, which is held in memory at some 200 bytes a node.
const MAX_NODES: u64 = 1_000_000;

impl Analyse {
    /// Writes the tree to `path`, and leaves the `stream` with the same positions.
    pub(super) fn write_tree(
        &self,
        path: &Path,
        entrants: &[Entrant],
        stream: &mut PositionStream,
        context: &Context,
    ) -> Result<()> {
        // A tree allows only one position, so reading two is enough to detect too many.
        let (positions, Lineup { agents, names, seed, .. }) = (stream.batch(2)?, &self.lineup);
        let inputs = JobInputs::new(names.checked()?).agents(agents).files(&self.positions.file);
        let about_tree = |error: Error| error.about("tree");
        let format = format_of(path).map_err(about_tree)?;
        let (entrant, game) =
            self.only_search(entrants, &positions, stream.total).map_err(about_tree)?;
        let file = OutputFile::claim(path, "tree", self.force, &inputs)?;
        // These are the dice of the first agent and position, so the tree matches the printed row.
        let dice = &mut DiceSource::new(*seed, Purpose::Analysis, 0).dice(0);
        let tree = entrant.trace(game, dice, MAX_NODES, &context.stop);
        context.stop.check()?;
        let search = TracedSearch { agent: &entrant.name, game, tree: tree.map_err(about_tree)? };
        format.write(&search, &file)?.into_iter().for_each(|note| context.note(note));
        stream.positions = Box::new(positions.into_iter().map(Ok));
        Ok(())
    }

    /// `positions` are the first few, and `total` counts them all if that is known.
    fn only_search<'a>(
        &self,
        entrants: &'a [Entrant],
        positions: &'a [Position],
        total: Option<usize>,
    ) -> Result<(&'a Entrant, &'a Game)> {
        let too_many = |count: usize, noun: &str| {
            let found = counted(count as u64, noun);
            Error::input(format!("a tree is one agent's search of one position, not of {found}"))
        };
        let [entrant] = entrants else {
            return Err(too_many(entrants.len(), "agent")
                .fix(message!["name one, as in ", set("agents", "ab:3")]));
        };
        let [position] = positions else {
            return Err(too_many(total.unwrap_or(positions.len()), "position").fix(message![
                "give one, with ",
                setting("board"),
                " or ",
                setting("moves")
            ]));
        };
        if self.all_moves {
            let instead = "; the tree of `minimax` or `mcts` shows every move";
            return Err(Error::input("a tree is the search for the best move, not for every move")
                .fix(message!["leave out ", setting("all_moves"), instead]));
        }
        Ok((entrant, position.game_begun_by_x()?))
    }
}

fn format_of(path: &Path) -> Result<TreeFormat> {
    let name = quoted(&path.to_string_lossy());
    if path.is_dir() || !folder_of(path).is_dir() {
        return Err(Error::input(format!("{name} is not a file in a folder that exists"))
            .fix(message!["make the folder, or write ", set("tree", "tree.svg")]));
    }
    TreeFormat::of(path).ok_or_else(|| {
        Error::input(format!("cannot tell the tree's format from {name}"))
            .fix("end the name in `.svg` for a picture, `.dot` for Graphviz, or `.json`")
    })
}
