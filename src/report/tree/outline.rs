//! What a picture shows of a search: as many plies as can be read, and the words at each node.

use super::TracedSearch;
use crate::base::text::{counted, decimal, grouped};
use crate::board::{Game, Move, moves_text};
use crate::report::palette::{GREEN, VERMILION};
use crate::report::svg::figure;
use crate::search::{Bound, MoveVisits, SearchTree, TreeNode, Value};

/// The nodes of the last ply hang below their parent, in columns of at most this many.
pub const COLUMN_LENGTH: usize = 9;
/// A tree with no more columns than this is drawn whole.
const MAX_COLUMNS: usize = 24;
/// A wider tree is cut to this many columns, to fit a slide. Its last ply takes more room, since it
/// has alpha-beta windows to show.
const MAX_COLUMNS_IF_SHORTENED: usize = 12;
/// More untried moves than this are counted, not named.
const MAX_NAMED_MOVES: usize = 8;

pub const BEST_LINE: &str = "the best line";
pub const BEST_COLOUR: u32 = GREEN;
pub const CUT_COLOUR: u32 = VERMILION;

pub struct Outline {
    pub title: String,
    pub root: DrawnNode,
    pub plies: usize,
    /// What the legend calls a dashed branch, if the search has any.
    pub cut: Option<&'static str>,
    /// The lines of the legend that explains the nodes.
    pub key: Vec<String>,
    /// A note on the plies that the picture leaves out, if any.
    pub note: Option<String>,
}

pub struct DrawnNode {
    pub game: Game,
    /// Whether the search averages the opponent's moves.
    is_mean: bool,
    /// The move that led to the node; `None` at the root.
    pub cell: Option<Move>,
    pub value: String,
    /// Lines below the value.
    pub details: Vec<String>,
    pub is_on_best_line: bool,
    pub children: Vec<DrawnNode>,
    /// The label for the moves that a cutoff pruned at this node.
    pub cut: Option<String>,
}

impl Outline {
    pub fn of(search: &TracedSearch) -> Self {
        let TracedSearch { agent, game, tree } = search;
        let searched = height(&tree.root);
        let room = |plies| if plies == searched { MAX_COLUMNS } else { MAX_COLUMNS_IF_SHORTENED };
        let is_readable = |&plies: &usize| columns(&tree.root, plies) <= room(plies);
        let plies = (2..=searched).rfind(is_readable).unwrap_or(1);
        let (best, prunes) = (best_line(tree), has_windows(&tree.root));
        let root = DrawnNode::of(&tree.root, (*game).clone(), plies, Some(&best), prunes);
        let note = (plies < searched).then(|| {
            format!(
                "The tree is too large to read, so it is drawn to {plies} of its {searched} plies. \
                 A .json file holds it whole."
            )
        });
        let (work, cut, mut key) = match tree.root.visits {
            Some(visits) => (
                counted(visits.count.into(), "simulation"),
                "moves never tried",
                visits_key(search),
            ),
            None => (counted(size(&tree.root), "node"), "cut off: moves never tried", key(search)),
        };
        key.extend(
            note.as_ref().map(|_| "“below” counts the nodes that are not drawn.".to_owned()),
        );
        let (chosen, side, rules) = (tree.chosen, game.to_move(), game.rules());
        let title = format!("{agent} plays {chosen} for {side} on {rules}, after {work}");
        let cut = any(&tree.root, |node| !node.pruned.is_empty()).then_some(cut);
        Self { title, root, plies, cut, key, note }
    }

    /// The label of the tree level at `ply`: MAX, MIN or CHANCE, and the side to move.
    pub fn level(&self, ply: usize) -> [String; 2] {
        let max = self.root.game.to_move();
        let opponent = if self.root.is_mean { "CHANCE" } else { "MIN" };
        let (role, side) = [("MAX", max), (opponent, max.other())][ply % 2];
        [role.to_owned(), format!("{side} to move")]
    }
}

impl DrawnNode {
    /// Builds the subtree to `plies`. If `node` is on the best line, `best` is the rest of that
    /// line as child indices.
    fn of(node: &TreeNode, game: Game, plies: usize, best: Option<&[usize]>, prunes: bool) -> Self {
        let child = |(place, child): (usize, &TreeNode)| {
            let game = child.cell.map_or_else(|| game.clone(), |cell| game.after(cell));
            let best = best.and_then(|line| line.strip_prefix(&[place]));
            Self::of(child, game, plies - 1, best, prunes)
        };
        let children = node.children.iter().filter(|_| plies > 0).enumerate().map(child).collect();
        let sign = match node.bound {
            Bound::Exact | Bound::Mean => "",
            Bound::AtLeast => "≥ ",
            Bound::AtMost => "≤ ",
        };
        let cut = match node.pruned.len() {
            _ if plies == 0 || node.is_from_table => None,
            0 => None,
            1..=MAX_NAMED_MOVES => Some(moves_text(&node.pruned)),
            many => Some(format!("{many} more")),
        };
        Self {
            game,
            is_mean: node.bound == Bound::Mean,
            cell: node.cell,
            value: format!("{sign}{}", value_text(node.value)),
            details: details(node, plies == 0, prunes),
            is_on_best_line: best.is_some(),
            children,
            cut,
        }
    }
}

/// Whether the search keeps α and β, which minimax and expectimax do not.
fn has_windows(root: &TreeNode) -> bool {
    any(root, |node| node.alpha.or(node.beta).is_some() || !node.pruned.is_empty())
}

fn details(node: &TreeNode, is_last_ply: bool, prunes: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(MoveVisits { count, prior }) = node.visits {
        lines.push(format!("n = {}", grouped(count.into())));
        lines.extend(prior.map(|prior| format!("P = {prior:.2}")));
    } else if prunes && (node.children.len() + node.pruned.len() > 0 || node.is_from_table) {
        lines.push(format!("α = {}", node.alpha.map_or_else(|| "−∞".to_owned(), value_text)));
        lines.push(format!("β = {}", node.beta.map_or_else(|| "+∞".to_owned(), value_text)));
    }
    if node.is_from_table {
        lines.push("table".to_owned());
    } else if is_last_ply && !node.children.is_empty() {
        lines.push(format!("{} below", grouped(size(node) - 1)));
    }
    lines
}

fn key(search: &TracedSearch) -> Vec<String> {
    let SearchTree { root, chosen } = &search.tree;
    let max = search.game.to_move();
    let is_mirrored = root.children.iter().all(|child| child.cell != Some(*chosen));
    let sentences = [
        Some(format!("Every value is for MAX, who plays {max}.")),
        (root.bound == Bound::Mean).then(|| "A CHANCE node has the mean of its moves.".to_owned()),
        has_windows(root).then(|| "α and β are the window on entering a node.".to_owned()),
        any(root, |node| matches!(node.bound, Bound::AtLeast | Bound::AtMost))
            .then(|| "≤ and ≥ mark a value that is only a bound.".to_owned()),
        any(root, shows_a_win_or_loss)
            .then(|| "After “win” or “loss” come the plies from the root.".to_owned()),
        any(root, |node| node.is_from_table)
            .then(|| "“table” marks a value from the transposition table.".to_owned()),
        is_mirrored
            .then(|| format!("{chosen} has no node of its own: it is as good as the best line.")),
        Some("Moves were searched from left to right, and down each column.".to_owned()),
    ];
    sentences.into_iter().flatten().collect()
}

/// The legend of a Monte Carlo search.
fn visits_key(search: &TracedSearch) -> Vec<String> {
    let (root, max) = (&search.tree.root, search.game.to_move());
    let sentences = [
        Some(format!("A value is the mean result for MAX, who plays {max}, from −1 to 1.")),
        Some("The root has the value of the move played.".to_owned()),
        Some("n counts the simulations that reached a node.".to_owned()),
        any(root, |node| node.visits.is_some_and(|visits| visits.prior.is_some()))
            .then(|| "P is the prior of the move to it.".to_owned()),
        any(root, |node| matches!(node.value.outcome(), Some("win" | "loss"))).then(|| {
            "“win” and “loss” are proven; a number is the plies from the root.".to_owned()
        }),
    ];
    sentences.into_iter().flatten().collect()
}

fn shows_a_win_or_loss(node: &TreeNode) -> bool {
    [Some(node.value), node.alpha, node.beta].iter().flatten().any(|value| value.number().is_none())
}

fn value_text(value: Value) -> String {
    match (value.number(), value.proven()) {
        (Some(number), _) => number_text(number).replace('-', "−"),
        (None, Some((outcome, plies))) => format!("{outcome} {plies}"),
        (None, None) => value.outcome().unwrap_or_default().to_owned(),
    }
}

/// Formats a value with two decimals from 10 up, where a chart's rounding would hide differences
/// that the search saw.
fn number_text(number: f64) -> String {
    match number.abs() {
        10.0..1e6 => {
            let rounded = (number * 100.0).round() / 100.0;
            let whole = rounded.abs() as u64;
            decimal(rounded).replacen(&whole.to_string(), &grouped(whole), 1)
        }
        _ => figure(number),
    }
}

/// The principal variation, as the index of each node among its siblings.
fn best_line(tree: &SearchTree) -> Vec<usize> {
    // A root move may have been re-searched, so use its last visit.
    let chosen = tree.root.children.iter().rposition(|child| child.cell == Some(tree.chosen));
    let (mut node, mut line) = (&tree.root, Vec::new());
    let mut next = chosen.or_else(|| best_child(node));
    while let Some(place) = next {
        line.push(place);
        node = &node.children[place];
        // No reply is the best one at a chance node.
        next = best_child(node).filter(|_| node.bound != Bound::Mean);
    }
    line
}

/// The child that gave `node` its value. An exact value is preferred, since an equal bound may hide
/// a worse move. A mean comes from all children, so there it is the most visited one.
fn best_child(node: &TreeNode) -> Option<usize> {
    let children = node.children.iter().enumerate();
    if node.visits.is_some() {
        let proves = |child: &TreeNode| {
            node.value.outcome().is_some() && child.value.outcome() == node.value.outcome()
        };
        let rank = |child: &TreeNode| (proves(child), child.visits.map(|visits| visits.count));
        return children.rev().max_by_key(|(_, child)| rank(child)).map(|(place, _)| place);
    }
    let equal = children.filter(|(_, child)| child.value == node.value);
    equal.min_by_key(|(_, child)| child.bound != Bound::Exact).map(|(place, _)| place)
}

fn columns(node: &TreeNode, plies: usize) -> usize {
    let below = match plies {
        1 => node.children.len().div_ceil(COLUMN_LENGTH),
        _ => node.children.iter().map(|child| columns(child, plies - 1)).sum(),
    };
    below.max(1)
}

fn height(node: &TreeNode) -> usize {
    node.children.iter().map(|child| 1 + height(child)).max().unwrap_or(0)
}

fn size(node: &TreeNode) -> u64 {
    1 + node.children.iter().map(size).sum::<u64>()
}

fn any(node: &TreeNode, holds: fn(&TreeNode) -> bool) -> bool {
    holds(node) || node.children.iter().any(|child| any(child, holds))
}
