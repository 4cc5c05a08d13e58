//! The board and the players: from flags, or from questions on a terminal.

use super::console::Console;
use super::typed::PlayCommand;
use crate::agent::{AgentSpec, Effort, Entrant};
use crate::base::error::{Error, Result, quoted};
use crate::board::Rules;
use crate::commands::terminal::output::print;
use crate::eval::Definitions;

pub const HUMAN: &str = "human";
/// The agent that gives hints, and that is the `smart` opponent unless the user gives a depth.
pub const STRONGEST: &str = "strong";
/// The time limit on a move when the depth is above [`quick_depth`], and so could take years.
const MOVE_LIMIT_SECONDS: u64 = 5;

const OPPONENTS: &str = "Opponents:
  1  human    another person at this keyboard
  2  random   the computer, moving at random
  3  smart    the computer, at its best or with a look-ahead of your choice";

enum OpponentChoice {
    Smart,
    Ready(Box<Option<Entrant>>),
}

/// Reads a player: an agent, or `None` for a human.
pub fn player(who: &str, rules: Rules, definitions: &Definitions) -> Result<Option<Entrant>> {
    if who.trim().eq_ignore_ascii_case(HUMAN) {
        return Ok(None);
    }
    let specs = AgentSpec::parse_list(who).map_err(|error| match who.contains([':', ',']) {
        true => error,
        false => error.and_fix(format!("for a person, write `{HUMAN}`")),
    })?;
    let [spec] = specs.as_slice() else {
        return Err(Error::input(format!("{} is {} agents", quoted(who), specs.len()))
            .fix("give each side one, as in `--x ab:4 --o random`"));
    };
    Entrant::new(spec, rules, definitions).map(Some)
}

/// Asks for the board and the opponent; `None` if the user quits.
pub fn ask(
    console: &mut Console,
    definitions: &Definitions,
) -> Result<Option<(Rules, Option<Entrant>)>> {
    print("Press Enter to take the answer in [ ].\n")?;
    let question = "Which board: 3x3, an odd N for NxN (such as 7), or 6x7 (Connect Four)?";
    let Some(rules) = until_valid(console, question, "3x3", board)? else { return Ok(None) };
    print(OPPONENTS)?;
    let read = |text: &str| opponent(text, rules, definitions);
    let opponent = match until_valid(console, "Which opponent?", HUMAN, read)? {
        Some(OpponentChoice::Ready(opponent)) => Some(*opponent),
        Some(OpponentChoice::Smart) => {
            let question = "How many moves should it look ahead, its own and yours? For its best play, press Enter.";
            let read =
                |text: &str| Entrant::new(&smart(text, rules)?, rules, definitions).map(Some);
            until_valid(console, question, STRONGEST, read)?
        }
        None => None,
    };
    print("")?;
    Ok(opponent.map(|opponent| (rules, opponent)))
}

fn until_valid<T>(
    console: &mut Console,
    question: &str,
    default: &str,
    read: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    while let Some(answer) = console.ask(&format!("{question} [{default}]"))? {
        match PlayCommand::parse(&answer) {
            Some(PlayCommand::Quit) => break,
            Some(_) => print(format!("type an answer, press Enter for {default}, or type `quit`"))?,
            None => match read(if answer.is_empty() { default } else { &answer }) {
                Ok(value) => return Ok(Some(value)),
                Err(why) => print(why)?,
            },
        }
    }
    Ok(None)
}

fn board(text: &str) -> Result<Rules> {
    match text.parse::<i64>() {
        Ok(side @ 3..=19) if side % 2 == 1 => Rules::square(side as usize),
        Ok(side) => Err(Error::input(format!("{side} is not an odd number from 3 to 19"))
            .fix("for any other board, write its size in full, as in `4x4`")),
        Err(_) => text.parse(),
    }
}

fn opponent(text: &str, rules: Rules, definitions: &Definitions) -> Result<OpponentChoice> {
    let who = match text.to_lowercase().as_str() {
        "1" | "h" => HUMAN,
        "2" | "r" => "random",
        "3" | "s" | "smart" | "computer" => return Ok(OpponentChoice::Smart),
        _ => text,
    };
    match player(who, rules, definitions) {
        Err(_) if !who.contains(':') && who != "perfect" => {
            Err(Error::input("type 1, 2 or 3, or an agent such as `mcts:1000`"))
        }
        player => player.map(Box::new).map(OpponentChoice::Ready),
    }
}

/// The `smart` opponent: the agent `strong`, or alpha-beta if `text` is a search depth.
fn smart(text: &str, rules: Rules) -> Result<AgentSpec> {
    if text.eq_ignore_ascii_case(STRONGEST) {
        return STRONGEST.parse();
    }
    let Ok(depth @ 1..) = text.parse::<usize>() else {
        return Err(Error::input(format!("{} is not a whole number from 1 up", quoted(text))));
    };
    let depth = depth.min(rules.playable_cells());
    let search = AgentSpec::alpha_beta(Effort::Depth(depth));
    if depth <= quick_depth(rules) {
        return Ok(search);
    }
    print(format!(
        "It will look less far whenever a move takes over {MOVE_LIMIT_SECONDS} seconds."
    ))?;
    Ok(search.within_ms(MOVE_LIMIT_SECONDS * 1000))
}

/// The greatest search depth at which the computer still moves without a noticeable wait.
fn quick_depth(rules: Rules) -> usize {
    match rules.actions() {
        _ if rules.playable_cells() <= 9 => rules.playable_cells(),
        ..=9 => 8,
        10..=49 => 4,
        _ => 3,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smart_opponent_is_strong_unless_it_is_given_a_depth() {
        let name = |answer| smart(answer, Rules::CONNECT_FOUR).map(|spec| spec.name().to_owned());
        assert_eq!([name("Strong").unwrap(), name("4").unwrap()], ["strong", "ab:4"]);
        assert!(name("0").is_err());
    }
}
