//! Python agents as people write them for Kaggle, and as they pack them.

use std::fs;
use std::process::Command;

use crate::outside::{FIRST_FREE, PythonLab, kaggle_mock};
use crate::support::Ran;

impl PythonLab {
    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.lab.path(name).parent().unwrap()).unwrap();
        fs::write(self.lab.path(name), text).unwrap();
    }

    #[track_caller]
    pub fn script(&self, source: &str) {
        let source = format!("import io, os, shutil, tarfile, zipfile\n{source}");
        let ran =
            Ran::of(Command::new(self.python).args(["-c", &source]).current_dir(self.lab.path("")));
        assert_eq!(ran.status, Some(0), "{ran:?}");
    }

    /// With `temporary` as the system's temporary folder, which must end up empty.
    #[track_caller]
    fn run_tidily(&self, line: &str) -> Ran {
        fs::create_dir_all(self.lab.path("temporary")).unwrap();
        let ran = Ran::of(self.command(line).env("TMPDIR", self.lab.path("temporary")));
        assert_eq!(self.lab.names("temporary"), [""; 0], "{line}");
        ran
    }

    fn first_move(&self, spec: &str) -> Ran {
        self.run_tidily(&format!("analyse --game 6x7 --agents '{spec}:name=it' --format csv"))
    }

    #[track_caller]
    fn assert_plays(&self, spec: &str, cell: &str) {
        let ran = self.first_move(spec);
        assert!(ran.stdout.contains(&format!("it,{cell},")), "{spec}: {ran:?}");
    }
}

#[test]
#[ignore = "needs Python and NumPy"]
fn a_seed_repeats_the_games_wherever_an_agent_gets_its_random_numbers() {
    let late = "import helper; draw = helper.draw()";
    for (helper, body) in [
        ("", "import numpy; draw = numpy.random.randint(99)"),
        ("", "from numpy.random import default_rng; draw = default_rng().integers(99)"),
        (
            "",
            "import random; random.seed(); draw = random.Random().getrandbits(9) + random.getrandbits(9)",
        ),
        ("", "import torch; draw = torch.own.randrange(99)"),
        (
            "import numpy as np\nrng = np.random.default_rng()\ndraw = lambda: rng.integers(99)",
            late,
        ),
        ("import numpy as np\nkey = np.random.randint(99)\ndraw = lambda: key", late),
        ("import random\nkey = random.randrange(99)\ndraw = lambda: key", late),
    ] {
        let pick = "free = [i for i in range(9) if not o.board[i]]; return free[draw % len(free)]";
        let at = PythonLab::new(&kaggle_mock(&format!("{body}; {pick}")));
        at.write("helper.py", helper);
        at.write("torch.py", "import os, random\nown = random.Random(os.urandom(8))\nmanual_seed = own.seed\nget_rng_state = lambda: memoryview(repr(own.getstate()).encode())");
        let games = |flags: &str| {
            at.ok(&format!("tournament --agents python:agent.py,ab:1:ties=first --games 8 --out run --force {flags}"));
            at.assert_no_forfeits();
            at.lab.csv("run/games.csv")
        };
        let whole = games("--seed 1 --threads 1");
        // These games are played by a process that has played none of the others.
        let part = games("--seed 1 --threads 1 --shard 2/2");
        assert!(part.iter().all(|game| whole.contains(game)), "{helper} {body}");
        assert!(whole.iter().step_by(2).any(|game| game["moves"] != whole[0]["moves"]), "{body}");
    }
}

#[test]
#[ignore = "needs Python and NumPy"]
fn a_module_that_loads_without_chance_is_loaded_once() {
    let at = PythonLab::new(&format!("import numpy, helper\n{}", kaggle_mock(FIRST_FREE)));
    at.write("helper.py", "import numpy, random\nprint('loaded')");
    at.play("python:agent.py");
    assert_eq!(at.lab.read("run/stderr.log").matches("loaded").count(), 1);
}

const FINDS_ITS_FILES: &str = "
import json, os, pathlib, shutil, sys, tempfile
KAGGLE = '/kaggle_simulations/agent'
assert os.path.exists('/kaggle_simulations') and 'lib' in os.listdir(KAGGLE)
with tempfile.TemporaryDirectory() as copy: shutil.copytree(KAGGLE, copy + '/a', symlinks=True)
sys.path.append(KAGGLE + '/lib')
import deep
def agent(o, c):
    import sibling
    beside = [pathlib.Path(file).with_name('weights.json') for file in (__file__, c.__raw_path__)]
    [column] = {json.load(open(path)) for path in ['weights.json', KAGGLE + '/weights.json', *beside]}
    assert pathlib.Path(KAGGLE, 'weights.json').read_text() == str(column)
    return column + sibling.STEP + deep.STEP
";

fn submission() -> PythonLab {
    let at = PythonLab::new("");
    at.write("entry/main.py", FINDS_ITS_FILES);
    at.write("entry/weights.json", "3");
    at.write("entry/sibling.py", "STEP = 1");
    at.write("entry/lib/deep.py", "STEP = 2");
    at.write("weights.json", "0");
    at
}

#[test]
#[ignore = "needs Python"]
fn an_agent_finds_its_own_files_in_a_folder_and_in_every_kind_of_archive() {
    let at = submission();
    at.script(
        "for kind in ['gztar', 'tar', 'zip']:
    shutil.make_archive('top', kind, 'entry'); shutil.make_archive('down', kind, '.', 'entry')
shutil.copy('top.tar.gz', 'top.TGZ'); shutil.copy('top.tar', 'plain.tar.gz')
os.rename('entry/weights.json', 'entry/lib/w'); os.symlink('lib/w', 'entry/weights.json')
shutil.make_archive('linked', 'tar', 'entry')",
    );
    let paths = "entry/main.py entry top.tar.gz top.tar top.zip down.tar.gz down.tar down.zip \
                 top.TGZ plain.tar.gz linked.tar";
    for path in paths.split(' ') {
        at.assert_plays(&format!("python:{path}"), "g1");
    }
    assert_eq!(at.lab.names("entry"), ["lib", "main.py", "sibling.py", "weights.json"]);
}

#[test]
#[ignore = "needs Python"]
fn the_folder_of_the_command_can_be_read_and_imported_from_but_never_changed() {
    let at = submission();
    let body = "import shutil; from entry.sibling import STEP
    assert open('logs/old').read() == open('results.csv').read() == 'A+'
    if os.path.exists('results.csv'): os.remove('results.csv')
    shutil.rmtree('output'); open('results.csv', 'w'); open('logs/new', 'w'); open('entry/cache', 'w')
    return int(open('entry/weights.json').read()) + STEP";
    at.write("entry/old.py", &kaggle_mock(body));
    let users = ["logs/old", "results.csv", "output/marks.csv"];
    users.iter().for_each(|name| at.write(name, "A+"));
    at.assert_plays("python:entry/old.py", "e1");
    assert_eq!(users.map(|name| at.lab.read(name)), ["A+"; 3]);
    assert_eq!([at.lab.names("logs"), at.lab.names("entry/logs")], [["old"], ["new"]]);
    assert!(at.lab.path("entry/results.csv").exists() && at.lab.path("entry/cache").exists());
}

#[test]
#[ignore = "needs Python"]
fn a_run_knows_its_archive_by_a_checksum_and_an_experiment_takes_a_folder() {
    let at = submission();
    let pack = "shutil.make_archive('entry', 'zip', 'entry')";
    at.script(pack);
    at.play("python:entry.zip");
    let checksum = format!("{:08x}", crc32fast::hash(&fs::read(at.lab.path("entry.zip")).unwrap()));
    assert_eq!(at.lab.manifest("run")["agents"][0]["file_checksum"].as_str(), Some(&*checksum));
    at.write("run/games.csv", "");
    at.write("entry/weights.json", "2");
    at.script(pack);
    assert!(at.run_tidily("resume run").stderr.contains("has changed"));
    let study =
        "[[study]]\nkind = 'tournament'\nagents = 'python:entry,python:entry.zip'\ngames = 2";
    at.write("e.toml", &format!("seed = 1\ngame = '6x7'\n{study}"));
    assert_eq!(at.run_tidily("run e.toml --out both").status, Some(0));
}

#[test]
#[ignore = "needs Python"]
fn an_archive_that_is_unsafe_too_large_or_broken_is_refused_and_leaves_nothing() {
    let tools = "def tar(*names, **fields):
    with tarfile.open('it.tgz', 'w:gz') as archive:
        for name in names:
            entry = tarfile.TarInfo(name)
            for field in fields.items(): setattr(entry, *field)
            archive.addfile(entry)
def zip(name):
    with zipfile.ZipFile('it.tgz', 'w') as archive: archive.writestr(name, '')
";
    for (script, expected) in [
        ("tar('../escaped')", "lies outside"),
        ("tar(os.path.abspath('temporary/escaped'))", "lies outside"),
        ("zip('a/../../escaped')", "lies outside"),
        ("tar('main.py', type=tarfile.SYMTYPE, linkname='../../agent.py')", "leads out"),
        ("tar('main.py', type=tarfile.LNKTYPE, linkname=os.path.abspath('agent.py'))", "leads out"),
        ("tar('here', type=tarfile.SYMTYPE, linkname='.')", "not to a file"),
        ("tar('main.py', type=tarfile.FIFOTYPE)", "neither a file nor"),
        (
            "e = tarfile.TarInfo('a'); e.size = 2**30 + 1; open('it.tgz', 'wb').write(e.tobuf())",
            "over 1G",
        ),
        ("tar(*['a'] * 10001, type=tarfile.DIRTYPE)", "over 10,000"),
        ("tar('Agent.java')", "only `Agent.java`"),
        ("tar('a/main.py', 'b/main.py')", "several"),
        ("tar('main.py'); os.truncate('it.tgz', 40)", "cannot unpack"),
        ("open('it.tgz', 'w').write('<html>' * 200)", "no archive"),
    ] {
        let at = PythonLab::new(&kaggle_mock(FIRST_FREE));
        at.script(&format!("{tools}{script}"));
        let ran = at.first_move("python:it.tgz");
        assert!(ran.status == Some(2) && ran.stderr.contains(expected), "{script}: {ran:?}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn an_unpacked_archive_does_not_outlive_a_killed_run() {
    let at = PythonLab::new("");
    at.write("entry/main.py", "import os\nos.kill(os.getppid(), 9)");
    at.script("shutil.make_archive('entry', 'zip', 'entry'); os.mkdir('temporary')");
    let mut command = at.command("analyse --agents python:entry.zip");
    assert_eq!(Ran::of(command.env("TMPDIR", at.lab.path("temporary"))).status, None);
    let is_swept = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        at.lab.names("temporary").is_empty()
    };
    assert!((0..3000).any(is_swept));
}

#[test]
#[ignore = "needs Python"]
fn a_helper_that_comes_last_is_named_and_function_picks_the_agent() {
    for (name, below, taken) in [
        ("agent", "class Helper: pass", "Helper"),
        ("agent", "def other_agent(obs, config): return 0", "other_agent"),
        ("my_agent", "def score(board, mark): return 0", "score"),
        ("play", "def drop(board, column, mark): return 0", "drop"),
        ("play", "from random import choice", "choice"),
        ("play", "from typing import List", "List"),
    ] {
        let at = PythonLab::new(&format!("def {name}(o, c): return 4\n{below}"));
        let said = at.first_move("python:agent.py").stderr;
        let start = format!("warning: it: `{taken}` is taken as the agent");
        assert!(said.starts_with(&start) && said.contains(&format!("function={name}`")), "{said}");
        let ran = at.first_move(&format!("python:agent.py:function={name}"));
        assert!(ran.stdout.contains("it,e1,") && !ran.stderr.contains("warning"), "{ran:?}");
        let ran = at.first_move("python:agent.py:function=absent");
        assert!(ran.status == Some(2) && ran.stderr.contains(&format!("only {name}, {taken}")));
    }
    for source in [
        "def helper(board, mark): return 4\ndef play(o, c): return helper(o.board, o.mark)",
        "class Bot:\n    def __call__(self, o, c): return 4\nbot = Bot()",
        include_str!("../../examples/kaggle_agent.py"),
    ] {
        let ran = PythonLab::new(source).first_move("python:agent.py");
        assert!(ran.status == Some(0) && !ran.stderr.contains("warning"), "{ran:?}");
    }
}

#[test]
#[ignore = "needs Python"]
fn params_arrive_with_their_types_and_are_recorded_only_if_given() {
    let body = format!("print(sorted(c.params.items())); {FIRST_FREE}");
    let at = PythonLab::new(&kaggle_mock(&body));
    let recorded = || at.lab.manifest("run")["agents"][0]["spec"].as_str().unwrap().to_owned();
    let usual = "python:agent.py:timeout=10000:startup=30000:reload=on";
    at.play("python:agent.py");
    assert_eq!(recorded(), format!("{usual}:noise=0"));
    let given = "function=agent:params=(a=-4,b=true,c=1.0,d=nan,e=\"7\",f=None)";
    at.play(&format!("python:agent.py:{given}"));
    assert_eq!(recorded(), format!("{usual}:{given}:noise=0"));
    let seen = "[('a', -4), ('b', True), ('c', 1.0), ('d', 'nan'), ('e', '7'), ('f', None)]";
    assert!(at.lab.read("run/stderr.log").contains(seen));
    for bad in ["depth", "=4", "a=1,a=2"] {
        assert_eq!(at.first_move(&format!("python:agent.py:params=({bad})")).status, Some(2));
    }
}

#[test]
#[ignore = "needs Python"]
fn the_arguments_allow_what_kaggles_do() {
    let at = PythonLab::new(
        "import copy, json, pickle, types
def agent(o, c):
    assert isinstance(o, dict) and vars(o) == o.__dict__ == dict(o) == json.loads(json.dumps(o))
    assert types.SimpleNamespace(**vars(c)).rows == c.get('rows') == 6
    assert not hasattr(o, 'absent') and o.get('absent') is None and type(o.copy()) is dict
    for twin in [copy.copy(o), copy.deepcopy(o), pickle.loads(pickle.dumps(o)), type(o)(**o)]:
        assert twin == o and twin.board == o.board
        twin.mark = 2
        assert twin['mark'] == vars(twin)['mark'] == 2 and o.mark == 1
    return 1",
    );
    at.assert_plays("python:agent.py", "b1");
}

#[test]
#[ignore = "needs Python"]
fn a_class_can_keep_open_as_it_can_any_built_in_function() {
    // Python 3.14 makes a method of a `partial`, as every version does of a function.
    let source = "import copy, functools, os, pickle
class K: opener, stat = open, os.stat
assert not isinstance(open, functools.partial) and not hasattr(type(open), '__get__')
assert copy.deepcopy(open) is pickle.loads(pickle.dumps(open)) is open
def agent(o, c): return int(K().opener('column').read()) + K().stat('column').st_size";
    let at = PythonLab::new(source);
    at.write("column", "2");
    at.assert_plays("python:agent.py", "d1");
}
