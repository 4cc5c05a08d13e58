//! Agents written in Rust, well behaved or not, in a `Tournament`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::channel;
use std::time::Duration;

use ttt_lab::{
    Agent, AgentSpec, Choice, Dice, ErrorKind, Game, Move, Outcome, Reason, Rules, Side, Tournament,
};

use crate::support::{Lab, assert_near, column, game, rules, spec};

/// Chooses by a function of the game, the dice and how many games it has begun.
struct Scripted<F> {
    script: F,
    games: u64,
}

impl<F: Fn(&Game, &mut Dice, u64) -> Choice> Agent for Scripted<F> {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        (self.script)(game, dice, self.games)
    }

    fn new_game(&mut self) {
        self.games += 1;
    }
}

fn scripted(
    name: &str,
    script: impl Fn(&Game, &mut Dice, u64) -> Choice + Copy + Send + Sync + 'static,
) -> AgentSpec {
    AgentSpec::custom(name, move || Scripted { script, games: 0 })
}

fn any_move(game: &Game, dice: &mut Dice) -> Choice {
    game.legal_moves()[dice.below(game.legal_moves().len())].into()
}

/// Plays at random until there are two stones, then on top of the first.
fn clumsy_move(game: &Game, dice: &mut Dice) -> Choice {
    if game.moves().len() < 2 { any_move(game, dice) } else { game.moves()[0].into() }
}

fn against_random(agent: AgentSpec) -> Tournament {
    Tournament::new(Rules::default()).agent(agent).agent(spec("random")).games(100).seed(1)
}

#[test]
fn a_custom_agent_plays_the_same_games_in_order_on_any_number_of_threads() {
    let tournament = against_random(scripted("mine", |game, dice, _| any_move(game, dice)));
    let [one, many] = [1, 5].map(|threads| {
        let mut games = Vec::new();
        let tournament = tournament.clone().games(5000).threads(threads);
        tournament.run_with(|game| games.push((game.number(), game.moves().to_vec()))).unwrap();
        games
    });
    assert!(one.iter().map(|(number, _)| *number).eq(1..=5000));
    assert!(one == many);
}

#[test]
fn nodes_are_reported_only_by_an_agent_that_counts_them() {
    let results = Tournament::new(Rules::default())
        .agent(scripted("counts", |game, dice, _| any_move(game, dice).with_nodes(7)))
        .agent(scripted("does not", |game, dice, _| any_move(game, dice)))
        .seed(1)
        .run()
        .unwrap();
    let summaries = results.summaries();
    assert_eq!((summaries[0].nodes_per_move(), summaries[1].nodes_per_move()), (Some(7.0), None));
}

#[test]
fn the_library_writes_the_same_files_as_the_command() {
    let lab = Lab::with_run("--agents ab:2,random --games 100 --seed 1");
    let tournament = against_random(spec("ab:2"));
    tournament.run_into(lab.path("library")).unwrap();
    lab.assert_same_files("run", "library");
    assert_eq!(tournament.run_into(lab.path("run")).unwrap_err().kind(), ErrorKind::BadInput);
}

#[test]
fn a_tournament_that_cannot_be_played_is_an_error() {
    let sound = || against_random(spec("random"));
    let empty = Tournament::new(Rules::default());
    for tournament in [empty, sound().games(0), sound().threads(0), sound().agent(spec("ab:0"))] {
        assert_eq!(tournament.run().unwrap_err().kind(), ErrorKind::BadInput);
    }
}

#[test]
fn an_illegal_move_is_a_loss_with_its_reason() {
    // Off the board, on the spare bit above a column, in mid-air, and far away.
    for (column, row) in [(7, 0), (0, 6), (3, 5), (18, 18)] {
        let cheat = scripted("cheat", move |_, _, _| Move::new(column, row).unwrap().into());
        let tournament = Tournament::new(rules("6x7")).agents([cheat, spec("random")]).games(2);
        let mut ends = Vec::new();
        let watched =
            tournament.seed(1).run_with(|game| ends.push((game.outcome(), game.reason())));
        assert_eq!(watched.unwrap().summaries()[0].losses(), 2);
        assert_eq!(ends, [Side::O, Side::X].map(|side| (Outcome::Win(side), Reason::Illegal)));
    }
}

#[test]
fn a_forfeit_is_written_as_a_loss_without_the_illegal_move() {
    let lab = Lab::new();
    let clumsy = scripted("clumsy", |game, dice, _| clumsy_move(game, dice));
    against_random(clumsy).games(2).run_into(lab.path("run")).unwrap();
    let games = lab.csv("run/games.csv");
    assert_eq!(column(&games, "result"), ["o", "x"]);
    assert_eq!(column(&games, "winner"), ["random"; 2]);
    assert_eq!(column(&games, "reason"), ["illegal"; 2]);
    assert_eq!(column(&games, "plies"), ["2", "3"]);
    assert_eq!(column(&lab.csv("run/summary.csv"), "forfeits"), ["2", "0"]);
}

#[test]
fn a_clean_sweep_has_a_lower_bound_and_no_elo() {
    let lab = Lab::new();
    let clumsy = scripted("clumsy", |game, dice, _| clumsy_move(game, dice));
    against_random(clumsy).run_into(lab.path("run")).unwrap();
    let winner = &lab.csv("run/summary.csv")[1];
    assert_eq!(["wins", "score", "elo", "elo_high"].map(|at| &winner[at]), ["100", "1", "", ""]);
    assert_near(winner.number("score_low"), 0.963, 0.0005);
    assert_near(winner.number("elo_low"), 566.0, 0.5);
}

#[test]
fn one_win_and_one_draw_in_728_games_have_a_usable_interval() {
    // Game 1 is drawn, the strong agent forfeits game 2, and the weak one all the rest.
    let agents = [("weak", true), ("strong", false)].map(|(name, is_weak)| {
        scripted(name, move |position, dice, number| match number {
            1 => game("3x3", "b2 a1 a2 c2 b1 b3 a3 c1 c3").moves()[position.moves().len()].into(),
            _ if is_weak == (number > 2) => clumsy_move(position, dice),
            _ => any_move(position, dice),
        })
    });
    let tournament = Tournament::new(Rules::default()).agents(agents).games(728).seed(1);
    let weak = tournament.threads(1).run().unwrap().summaries()[0].clone();
    assert_eq!([weak.wins(), weak.draws(), weak.losses()], [1, 1, 726]);
    assert_near(weak.elo().unwrap(), -1074.1, 0.05);
    let (low, high) = weak.score_interval().unwrap();
    assert!(0.0 < low && low < weak.score().unwrap() && weak.score().unwrap() < high);
    assert!(high < 0.01);
}

/// Whether `work` panics. The limit only turns a hang into a failure.
fn panics(work: impl FnOnce() + Send + 'static) -> bool {
    let (sender, receiver) = channel();
    std::thread::spawn(move || sender.send(catch_unwind(AssertUnwindSafe(work)).is_err()));
    receiver.recv_timeout(Duration::from_secs(120)).expect("the tournament hangs")
}

#[test]
fn a_panic_in_an_agent_a_builder_or_a_watcher_reaches_the_caller() {
    let breaks_later = scripted("broken", |game, dice, number| {
        assert!(number < 50, "the agent fails on purpose");
        any_move(game, dice)
    });
    let never_built =
        AgentSpec::custom("unbuilt", || -> Scripted<fn(&Game, &mut Dice, u64) -> _> {
            panic!("the builder fails on purpose")
        });
    for threads in [1, 4] {
        // Far more games than could be played, so the other threads must stop too.
        let endless = |agent| against_random(agent).games(1_000_000_000).threads(threads);
        for tournament in [breaks_later.clone(), never_built.clone()].map(endless) {
            assert!(panics(move || drop(tournament.run())));
        }
        let watched = endless(spec("random"));
        assert!(panics(move || drop(watched.run_with(|_| panic!("the watcher fails on purpose")))));
    }
}
