//! Filters openings down to the balanced ones, which neither side wins easily.

use std::collections::HashSet;

use super::openings::Openings;
use super::schedule::Schedule;
use crate::agent::{AgentSpec, Effort, Entrant};
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::error::{Error, Result, message, setting};
use crate::base::sort::SharedSort;
use crate::base::system::{Context, Stop};
use crate::board::{Game, Move, Rules};
use crate::eval::Definitions;
use crate::search::solver::{Solver, SolverLimits, is_in_reach};

/// The number of candidate openings sampled for each pair of games, up to an overall limit.
const DRAWS_A_PAIR: u64 = 4;
const FEWEST_DRAWS: u64 = 64;
const MAX_DRAWS: u64 = 4000;
/// A lower limit for Connect Four openings just beyond the book, each of which takes a good part of
/// a second to solve.
const MAX_COSTLY_DRAWS: u64 = 400;

/// Filters the schedule's openings down to those that are drawn or nearly so, by the solver.
/// Beyond its reach, it keeps the most even third of those in which a search finds no forced win.
pub fn balanced_openings(schedule: &Schedule, context: &Context) -> Result<Openings> {
    let (rules, candidates) = (schedule.settings.rules, candidates(schedule));
    let meter = context.meter("openings judged", candidates.len() as u64);
    let solver = &is_in_reach(rules).then(|| Solver::new(rules)).transpose()?;
    let searches = if solver.is_some() { Vec::new() } else { searches(rules)? };
    let worker = |stop: Stop| {
        let mut agents: Vec<_> = searches.iter().map(|search| search.build(&stop)).collect();
        move |moves: &Vec<Move>| {
            let game = Game::replaying(rules, moves);
            let values = agents.iter_mut().map(|it| it.choose(&game, &mut Dice::new(0)).value());
            let lead = match solver {
                Some(solver) => is_nearly_drawn(&game, solver, &stop).then_some(0.0),
                None => values.sum::<Option<f64>>().map(f64::abs),
            };
            stop.check().map(|()| lead)
        }
    };
    let mut leads = Vec::new();
    context.map_in_order(candidates.iter(), worker, |lead| {
        leads.push(lead);
        meter.add(1);
        Ok(())
    })?;
    let mut sorted: Vec<f64> = leads.iter().flatten().copied().collect();
    sorted.shared_sort_by(f64::total_cmp);
    let Some(&limit) = sorted.get(sorted.len().saturating_sub(1) / 3) else {
        return Err(Error::input("none of the openings is balanced: each is won for one side")
            .fix(message!["try openings of another length, or leave out ", setting("balanced")]));
    };
    let kept =
        candidates.into_iter().zip(leads).filter(|(_, lead)| lead.is_some_and(|it| it <= limit));
    Ok(Openings::Listed(kept.map(|(moves, _)| moves).collect()))
}

/// The distinct openings to choose from.
fn candidates(schedule: &Schedule) -> Vec<Vec<Move>> {
    let (rules, openings) = (schedule.settings.rules, &schedule.settings.openings);
    let Openings::Random(plies) = openings else { return openings.listed().to_vec() };
    let is_costly = rules == Rules::CONNECT_FOUR && (6..=12).contains(plies);
    let most = if is_costly { MAX_COSTLY_DRAWS } else { MAX_DRAWS };
    let draws =
        (schedule.settings.games / 2).saturating_mul(DRAWS_A_PAIR).clamp(FEWEST_DRAWS, most);
    let mut source = DiceSource::new(schedule.settings.seed, Purpose::Balance, 0);
    let (mut game, mut seen) = (Game::new(rules), HashSet::new());
    let draw = |number| {
        openings.draw(&mut game, &mut source.dice(number));
        seen.insert(game.to_string()).then(|| game.moves().to_vec())
    };
    (0..draws).filter_map(draw).collect()
}

/// Whether `game` is drawn or, on a larger board, won only with the last few stones.
fn is_nearly_drawn(game: &Game, solver: &Solver, stop: &Stop) -> bool {
    // Under `count` every win comes with the last stone, however large the lead.
    let rules = game.rules();
    let margin = if rules.is_counting() { 0 } else { rules.playable_cells() as i32 / 21 };
    let mut limited = solver.with_limits(SolverLimits { stop: Some(stop), ..Default::default() });
    limited.score_within(game, -margin - 1, margin + 1).is_some_and(|score| score.abs() <= margin)
}

/// Two deep searches whose values are summed. One is of odd depth and one of even, since
/// evaluations favour the side that moved last.
fn searches(rules: Rules) -> Result<Vec<Entrant>> {
    let depth = (2 * 20_000_usize.ilog(rules.actions().max(2)) as usize).clamp(3, 10);
    let specs = (depth - 1..=depth).map(|it| AgentSpec::alpha_beta(Effort::Depth(it)).first_ties());
    specs.map(|spec| Entrant::new(&spec, rules, &Definitions::default())).collect()
}
