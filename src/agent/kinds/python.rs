//! `python:FILE`: a Kaggle ConnectX agent, or any code through an adapter, run by `python_host.py`.

use serde_json::{Map, Value, json};

use super::{AgentKind, Main};
use crate::agent::choice::Choice;
use crate::agent::options::{OptionHelp, Options};
use crate::agent::outside::options::{
    BUILD, CONFINE, COPY, DEFAULT_TIMEOUT_MS, ENTRY, ENV, MEMORY, STARTUP, TIMEOUT, Timeouts, WITH,
    read_assignment, read_isolation, read_pairs,
};
use crate::agent::outside::{OutsideProgram, Protocol};
use crate::agent::recipe::Recipe;
use crate::base::error::{Error, Result, quoted};
use crate::board::Game;
use crate::program::FailureKind::{Adapter, Crash, Illegal};
use crate::program::{
    Assignment, Failure, Process, PythonCode, interpreter, printable, source_text,
};

const MODULES: [[&str; 2]; 2] = [
    ["ttt_lab_adapting", include_str!("ttt_lab_adapting.py")],
    ["ttt_lab_agent", include_str!("python_host.py")],
];
/// Kaggle's `actTimeout`. The rest of our time limit is reported as Kaggle's overage time.
const ACT_MS: u64 = 2000;
const ANSWER: &str = "answer from Python";

pub const PYTHON: AgentKind = AgentKind {
    name: "python",
    synopsis: "python:FILE",
    about: "a Kaggle ConnectX agent, or a class of them in a folder or an archive",
    main: Main::File,
    options: &[
        TIMEOUT,
        STARTUP,
        OptionHelp::new(
            "python",
            "PATH",
            "the interpreter; by default TTT_LAB_PYTHON, or else `python3`",
        ),
        OptionHelp::new(
            "reload",
            "on|off",
            "run the Python file afresh for each game; on by default",
        ),
        OptionHelp::new(
            "function",
            "NAME",
            "the Python agent; by default the file's last callable",
        ),
        OptionHelp::new("params", "(NAME=VALUE,...)", "values for it, in `configuration.params`"),
        OptionHelp::new(
            "adapter",
            "FILE",
            "defines `agent(submission, observation, configuration)`, for code in any other form",
        ),
        ENTRY,
        WITH,
        BUILD,
        CONFINE,
        COPY,
        MEMORY,
        ENV,
    ],
    configure,
};

fn configure(options: &mut Options) -> Result<Recipe> {
    let fix = "name the agent's file, as in `python:agent.py` or `python:(C:\\my agent.py)`\n\
               in an agent's folder or archive, the file to load is `main.py`, or that of `entry=`";
    let file = options.main_text().ok_or_else(|| Error::input("the file is missing").fix(fix))?;
    let timeouts = Timeouts::read(options, DEFAULT_TIMEOUT_MS)?;
    let python = interpreter(options.text("python"))?;
    let reload = options.switch("reload")?;
    let function = options.text("function").map(str::to_owned);
    let params = read_params(options)?;
    let assignment = read_assignment(options, Assignment::default())?;
    let isolation = read_isolation(options, false, assignment.needs_copy())?;
    let versions = options.definitions.file_versions();
    let (code, program) =
        PythonCode::load(file.as_ref(), &assignment, isolation, python, &versions)
            .map_err(|error| error.or_fix(fix))?;
    let adapt = assignment.adapter.map(|adapter| {
        json!({
            "method": "adapt",
            "name": adapter.path.file_name().unwrap_or_default().to_string_lossy(),
            "source": source_text(&adapter.source),
            "function": function.as_deref().unwrap_or("agent"),
        })
    });
    let python = Python { function, params, adapt, code, reload, timeouts };
    Ok(OutsideProgram::recipe(program, Box::new(python), timeouts.startup_ms))
}

fn read_params(options: &mut Options) -> Result<Map<String, Value>> {
    let mut params = Map::new();
    for [name, value] in &read_pairs(options, "params", "depth=4,greedy=true")? {
        if name.is_empty() || params.insert(name.clone(), typed_value(value)).is_some() {
            return Err(Error::input(format!("bad or repeated name {} in `params`", quoted(name)))
                .fix("give each value a name of its own"));
        }
    }
    Ok(params)
}

/// `text` as a JSON number, boolean or null if it is one, else as a string.
fn typed_value(text: &str) -> Value {
    let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    match text {
        "true" | "True" => true.into(),
        "false" | "False" => false.into(),
        "null" | "None" => Value::Null,
        _ => (text.parse::<i64>().ok().map(Value::from))
            .or_else(|| text.parse::<u64>().ok().map(Value::from))
            .or_else(|| text.parse().ok().filter(|x: &f64| x.is_finite()).map(Value::from))
            .unwrap_or_else(|| unquoted('"').or(unquoted('\'')).unwrap_or(text).into()),
    }
}

struct Python {
    function: Option<String>,
    params: Map<String, Value>,
    /// The request that hands the adapter over, if there is one.
    adapt: Option<Value>,
    code: PythonCode,
    reload: bool,
    timeouts: Timeouts,
}

impl Protocol for Python {
    fn advice(&self) -> &'static str {
        if self.adapt.is_some() {
            return "the file and the adapter must load in Python 3; `:entry=NAME.py` names the file\n\
                    `:with=FOLDER` supplies modules of yours, and `:python=PATH` chooses the interpreter";
        }
        "the file must load in Python 3 and end with its agent, unless `:function=NAME` names it\n\
         code that was not written for Kaggle plays through `:adapter=FILE`\n\
         `:python=PATH` chooses the interpreter, and `:startup=MS` allows a longer start"
    }

    fn greet(&self, process: &mut Process) -> Result<Vec<String>, Failure> {
        let modules = &MODULES[usize::from(self.adapt.is_none())..];
        self.code.hand_over(process, modules, self.timeouts.for_startup(ANSWER))?;
        let ask = |adapt| self.code.ask(process, adapt, self.timeouts.for_startup(ANSWER));
        match self.adapt.as_ref().map(ask).transpose() {
            Err(failure) if failure.kind == Crash => Err(Failure { kind: Adapter, ..failure }),
            adapted => adapted.map(|_| Vec::new()),
        }
    }

    fn new_game(&self, process: &mut Process, seed: u32) -> Result<(), Failure> {
        self.load(process, seed, false)
    }

    fn try_game(&self, process: &mut Process) -> Result<Vec<String>, Failure> {
        self.load(process, 0, true)?;
        if self.function.is_some() && self.adapt.is_none() {
            return Ok(Vec::new());
        }
        let (request, deadline) = (json!({"method": "warning"}), self.timeouts.for_startup(ANSWER));
        let warning = self.code.ask(process, &request, deadline)?;
        let lines = |(cause, fix)| format!("{}\n  {}", printable(cause), printable(fix));
        Ok(Vec::from_iter(warning.split_once('\t').map(lines)))
    }

    fn choose(&self, process: &mut Process, game: &Game, _: bool) -> Result<Choice, Failure> {
        let returned = self.code.ask(process, &self.request(game), self.timeouts.for_move())?;
        let (action, figures): (String, [Option<String>; 3]) =
            serde_json::from_str(&returned).unwrap_or((returned.clone(), Default::default()));
        Choice::read_answer(game, &action, figures.each_ref().map(Option::as_deref))
            .map_err(|what| Illegal.because(format!("it returned {what}")))
    }
}

impl Python {
    fn load(&self, process: &mut Process, seed: u32, is_trial: bool) -> Result<(), Failure> {
        let Self { reload, function, timeouts, .. } = self;
        let request =
            json!({"method": "new_game", "seed": seed, "reload": reload, "function": function});
        process.send(&request.to_string());
        let deadline = timeouts.for_startup("end to the loading of the file");
        self.code.answer(process, deadline, is_trial).map(drop)
    }

    fn request(&self, game: &Game) -> Value {
        let seconds = |ms: u64| match ms % 1000 {
            0 => json!(ms / 1000),
            _ => json!(ms as f64 / 1000.0),
        };
        let act_ms = self.timeouts.move_ms.min(ACT_MS);
        let (act, overage) = (seconds(act_ms), seconds(self.timeouts.move_ms - act_ms));
        let actions: Vec<usize> =
            game.moves().iter().map(|cell| cell.action(game.rules())).collect();
        let mut configuration = game.rules().configuration();
        for (key, value) in [
            ("actTimeout", act.clone()),
            ("timeout", act),
            ("agentTimeout", overage.clone()),
            ("episodeSteps", json!(1000)),
            ("runTimeout", json!(1200)),
            ("params", json!(self.params)),
        ] {
            configuration[key] = value;
        }
        json!({
            "method": "move",
            "observation": {
                "board": game.marks(),
                "mark": game.to_move() as u8 + 1,
                "step": game.moves().len(),
                "moves": actions,
                "remainingOverageTime": overage,
            },
            "configuration": configuration,
        })
    }
}
