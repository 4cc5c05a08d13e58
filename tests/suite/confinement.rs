//! A member of a class cannot reach past its own copy, and the same code can without confinement.
//!
//! Every target is the test's own: dummy files, a dummy variable, a process and loopback servers.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};

use crate::outside::{FIRST_FREE, PythonLab, kaggle_mock};
use crate::support::{Ran, column, program};

const FLAGS: &str = "--against random --games 2 --seed 1 --out run --force";

impl PythonLab {
    /// Plays the folder `class` with these options, and gives the details of the forfeits.
    #[track_caller]
    fn forfeits_of_class(&self, options: &str) -> Vec<String> {
        let mut command =
            self.command(&format!("tournament --agents 'python:class{options}' {FLAGS}"));
        let ran = Ran::of(command.env("DUMMY_SECRET", "hunter2"));
        assert_eq!(ran.status, Some(0), "{ran:?}");
        assert!(!self.lab.path("run/excluded.csv").exists(), "{ran:?}");
        let log =
            self.lab.path("run/forfeits.csv").exists().then(|| self.lab.csv("run/forfeits.csv"));
        column(&log.unwrap_or_default(), "detail").into_iter().map(String::from).collect()
    }

    /// The built program, started by a line of Python that has set the scene for it.
    fn launched_by(&self, setup: &str, line: &str) -> Ran {
        let script = format!("import os, sys\n{setup}\nos.execv(sys.argv[1], sys.argv[1:])");
        let mut python = Command::new(self.python);
        python.args(["-c", &script, &program()]).args(line.split(' '));
        Ran::of(python.current_dir(self.lab.path("")).env("TTT_LAB_PYTHON", self.python))
    }
}

fn class_of_one(body: &str) -> PythonLab {
    let at = PythonLab::new("");
    at.write("class/ann.py", &kaggle_mock(&format!("{body}\n    {FIRST_FREE}")));
    at
}

#[test]
#[ignore = "needs Python"]
fn each_guard_stops_what_gets_through_with_confine_off() {
    let at = PythonLab::new("");
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _local = UnixListener::bind(at.lab.path("server")).unwrap();
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let attempts = [
        ("read", "open(TOP + 'marks/read').read()"),
        ("list", "os.listdir(TOP + 'marks')"),
        ("classmate", "open(TOP + 'class/bob.py').read()"),
        ("other_copy", "os.listdir('../..')"),
        ("run", "open(TOP + 'run/manifest.toml').read()"),
        ("write", "open(TOP + 'marks/write', 'w').write('0')"),
        ("create", "open(TOP + 'marks/new', 'w')"),
        ("original", "open(TOP + 'class/note.txt', 'w')"),
        ("remove", "os.remove(TOP + 'marks/remove')"),
        ("rename", "os.rename(TOP + 'marks/rename', TOP + 'marks/renamed')"),
        ("truncate", "os.truncate(TOP + 'marks/truncate', 0)"),
        ("chmod", "os.chmod(TOP + 'marks/read', 0o666)"),
        ("chmod_link", "os.symlink(TOP + 'marks/read', 'link'); os.chmod('link', 0o666)"),
        ("utime", "os.utime(TOP + 'marks/read', (1, 1))"),
        ("hard_link", "os.link(TOP + 'marks/read', 'second')"),
        ("child", "subprocess.check_output(['cat', TOP + 'marks/read'])"),
        ("tcp", "socket.create_connection(('127.0.0.1', TCP))"),
        ("udp", "socket.socket(type=socket.SOCK_DGRAM).sendto(b'.', ('127.0.0.1', UDP))"),
        ("unix", "socket.socket(socket.AF_UNIX).connect(TOP + 'server')"),
        ("signal", "os.kill(BYSTANDER, signal.SIGCONT)"),
        ("limit", "resource.prlimit(BYSTANDER, resource.RLIMIT_CORE, (0, 0))"),
        ("environ", "open(f'/proc/{BYSTANDER}/environ').read()"),
    ];
    let mut source = format!(
        "import os, resource, signal, socket, subprocess\n\
         TOP, TCP, UDP, BYSTANDER = '{}', {}, {}, {}\ndef agent(o, c):\n    done = []\n",
        at.lab.path("").display(),
        tcp.local_addr().unwrap().port(),
        udp.local_addr().unwrap().port(),
        bystander.id()
    );
    for (name, code) in attempts {
        source += &format!("    try: {code}; done.append('{name}')\n    except Exception: pass\n");
    }
    at.write("class/ann.py", &(source + "    raise ValueError(done)\n"));
    at.write("class/bob.py", &kaggle_mock(FIRST_FREE));
    let marks = ["read", "remove", "rename", "truncate", "write"];
    marks.iter().for_each(|name| at.write(&format!("marks/{name}"), "A+"));

    assert!(at.forfeits_of_class("")[0].starts_with("ValueError: [] "));
    assert_eq!(at.lab.names("marks"), marks);
    assert!(marks.iter().all(|name| at.lab.read(&format!("marks/{name}")) == "A+"));
    let done = at.forfeits_of_class(":confine=off").concat();
    attempts
        .iter()
        .for_each(|(name, _)| assert!(done.contains(&format!("'{name}'")), "{name}: {done}"));
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
}

#[test]
#[ignore = "needs Python"]
fn the_copy_and_the_clean_environment_hold_without_confinement_too() {
    let at = class_of_one(
        "import shutil; open('results.csv', 'w'); shutil.rmtree('output', ignore_errors=True)\n    \
         raise ValueError(os.environ.get('DUMMY_SECRET'), os.environ['OMP_NUM_THREADS'], os.listdir())",
    );
    ["results.csv", "output/marks.csv"].iter().for_each(|name| at.write(name, "A+"));
    for options in ["", ":confine=off"] {
        let detail = &at.forfeits_of_class(options)[0];
        assert!(detail.contains("(None, '1', [") && !detail.contains("output"), "{detail}");
        assert_eq!([at.lab.read("results.csv"), at.lab.read("output/marks.csv")], ["A+"; 2]);
        assert_eq!(at.lab.names("class"), ["ann.py"]);
    }
    assert!(at.forfeits_of_class(":env=(DUMMY_SECRET,UNSET)")[0].contains("'hunter2'"));
}

#[test]
#[ignore = "needs Python"]
fn lone_files_share_no_cache_and_get_only_their_own_data() {
    let at = PythonLab::new("");
    for (name, files) in [("ann", "ann.py ann_book.json lines.py weights.json"), ("bob", "bob.py")]
    {
        let uses = if name == "ann" { "import lines; open('weights.json')" } else { "pass" };
        let body = format!(
            "{uses}\n    if not os.path.exists('cache.json'): open('cache.json', 'w').write('{name}')\n    \
             assert open('cache.json').read() == '{name}'\n    \
             assert ' '.join(sorted(set(os.listdir()) - {{'cache.json'}})) == '{files}', os.listdir()\n    {FIRST_FREE}"
        );
        at.write(&format!("class/{name}.py"), &kaggle_mock(&body));
    }
    for name in ["ann_book.json", "lines.py", "weights.json", "cache.json", "marks.csv"] {
        at.write(&format!("class/{name}"), "1");
    }
    let line = format!("tournament --agents python:class {FLAGS}");
    assert!(at.ok(&line).stderr.contains("`cache.json`, `marks.csv`"));
    at.assert_no_forfeits();
}

#[test]
#[ignore = "needs Python, NumPy and a C compiler"]
fn a_confined_agent_keeps_its_libraries_data_and_subprocesses() {
    let at = PythonLab::new("");
    at.write("class/ann/helper.py", "def double(x): return 2 * x");
    at.write("class/ann/data/three.txt", "3");
    at.write("class/ann/tool.sh", "#!/bin/sh\necho 4");
    at.write("class/ann/one.c", "int one(void) { return 1; }");
    at.script("assert os.system('cc -shared -o class/ann/one.so class/ann/one.c') == 0");
    at.write(
        "class/ann/main.py",
        "import ctypes, multiprocessing, os, shutil, subprocess, tempfile, numpy, helper
shutil.copy2('tool.sh', 'tool'); os.chmod('tool', 0o755)
assert subprocess.check_output('./tool', start_new_session=True) == b'4\\n'
sleeper = subprocess.Popen(['sleep', '60']); sleeper.kill(); sleeper.wait()
with multiprocessing.Pool(2) as pool: assert pool.map(helper.double, [1, 2]) == [2, 4]
with tempfile.TemporaryFile() as scratch: scratch.write(b'.')
assert (numpy.ones((99, 99)) @ numpy.ones(99)).max() == 99
assert ctypes.CDLL('./one.so').one() + int(open('/kaggle_simulations/agent/data/three.txt').read()) == 4
def agent(o, c): return o.board.index(0)",
    );
    assert_eq!(at.forfeits_of_class(":startup=60000"), [""; 0]);
}

#[test]
#[ignore = "needs Python"]
fn a_virtual_environment_is_open_and_the_folder_around_it_is_not() {
    let at = class_of_one(
        "import course; assert not os.path.isdir(course.TOP) or os.listdir(course.TOP) == 0",
    );
    at.script(
        "import venv, glob; venv.create('.', symlinks=True); [site] = glob.glob('lib/*/site-packages')
open(site + '/course.py', 'w').write(f'TOP = {os.getcwd()!r}')
open(site + '/project.pth', 'w').write(os.getcwd())",
    );
    let detail = &at.forfeits_of_class(":python=bin/python")[0];
    assert!(detail.starts_with("PermissionError"), "{detail}");
}

#[test]
#[ignore = "needs Python"]
fn memory_processes_and_disk_have_limits() {
    let fork = |times, work| {
        format!(
            "for _ in range({times}):\n        if os.fork() == 0: {work}; time.sleep(60)\n    time.sleep(60)"
        )
    };
    let files = "for name in 'abc': open(name, 'wb').writelines([bytes(1 << 20)] * 100)\n    time.sleep(60)";
    for (body, options, detail) in [
        ("b'.' * (200 << 20)".to_owned(), ":memory=100M", "MemoryError"),
        (fork(4, "kept = b'.' * (50 << 20)"), ":memory=100M", "it took over 100M of memory"),
        (fork(1, "os.system('for n in $(seq 300); do sleep 60 & done')"), "", "over 256 processes"),
        (files.to_owned(), "", "it wrote over 256M"),
    ] {
        let forfeits = class_of_one(&body).forfeits_of_class(options);
        assert!(
            forfeits.iter().all(|own| own.contains(detail)) && forfeits.len() == 2,
            "{forfeits:?}"
        );
    }
    assert_eq!(class_of_one("b'.' * (200 << 20)").forfeits_of_class(""), [""; 0]);
}

#[test]
#[ignore = "needs Python"]
fn a_link_brings_no_file_from_outside_into_the_copy() {
    let at = PythonLab::new("");
    at.write("class/ann/main.py", &kaggle_mock("open('link.txt')"));
    at.write("marks.txt", "A+");
    std::os::unix::fs::symlink("../../marks.txt", at.lab.path("class/ann/link.txt")).unwrap();
    assert!(at.forfeits_of_class("")[0].starts_with("FileNotFoundError"));
}

#[test]
#[ignore = "needs Python"]
fn a_class_of_opponents_passes_its_options_to_latecomers_too() {
    let at = class_of_one("import getpass; getpass.getuser()");
    at.write("marks.txt", "A+");
    let peek = format!("open('{}')", at.lab.path("marks.txt").display());
    at.write("bob.py", &kaggle_mock(&format!("{peek}; {FIRST_FREE}")));
    at.ok("tournament --agents random --against python:class:memory=1G --games 2 --out run");
    at.ok("add run --agents python:bob.py:confine=off:name=free");
    at.assert_no_forfeits();
    at.ok("add run --agents python:bob.py:name=confined");
    assert!(at.lab.read("run/forfeits.csv").contains("PermissionError"));
}

#[test]
#[ignore = "needs Python"]
fn latecomers_are_confined_and_one_named_agent_is_only_if_asked() {
    let at = class_of_one("pass");
    at.write("marks.txt", "A+");
    let peek = format!("open('{}')", at.lab.path("marks.txt").display());
    at.write("late/bob.py", &kaggle_mock(&format!("{peek}; {FIRST_FREE}")));
    at.forfeits_of_class("");
    at.ok("add run --agents python:late/bob.py");
    assert!(at.lab.read("run/forfeits.csv").contains("PermissionError"));
    at.play("python:late/bob.py");
    at.assert_no_forfeits();
    assert_eq!(column(&at.play("python:late/bob.py:confine=on"), "reason"), ["crash"; 2]);

    let engine = include_str!("../../examples/ugi_engine.py");
    at.write("agent.py", &format!("{engine}\n"));
    at.ok("analyse --agents 'UGI:confine=on'");
    at.write("agent.py", &format!("{peek}\n{}", engine.replace("from __future__", "#")));
    at.ok("analyse --agents 'UGI'");
    assert!(
        Ran::of(&mut at.command("analyse --agents 'UGI:confine=on'"))
            .stderr
            .contains("PermissionError")
    );
}

/// A seccomp filter that answers `landlock_create_ruleset` as a kernel without it does.
const WITHOUT_LANDLOCK: &str = "import ctypes, struct
rules = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50026), (6, 0, 0, 0x7fff0000)]
code = ctypes.create_string_buffer(b''.join(struct.pack('HBBI', *rule) for rule in rules))
prctl, long = ctypes.CDLL(None).prctl, ctypes.c_long
assert prctl(38, *map(long, (1, 0, 0, 0))) == 0
assert prctl(22, long(2), struct.pack('HP', 4, ctypes.addressof(code))) == 0";

#[test]
#[ignore = "needs Python"]
fn a_system_that_cannot_confine_refuses_a_class_and_names_the_ways_on() {
    let at = class_of_one("pass");
    let ran =
        at.launched_by(WITHOUT_LANDLOCK, &format!("tournament --agents python:class {FLAGS}"));
    let names_both = ran.stderr.contains("container") && ran.stderr.contains("confine=off");
    assert!(ran.status == Some(2) && names_both && !at.lab.path("run").exists(), "{ran:?}");
    let line = format!("tournament --agents python:class:confine=off {FLAGS}");
    assert_eq!(at.launched_by(WITHOUT_LANDLOCK, &line).status, Some(0));
}

#[test]
#[ignore = "needs Python"]
fn waiting_for_a_core_is_not_charged_and_an_agent_s_own_threads_earn_it_nothing() {
    // Each busy process ends with the program, whose place it has as its parent.
    let crowd = "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); parent = os.getpid()
for _ in range(COUNT):
    if os.fork() == 0:
        os.closerange(0, 3)
        while os.getppid() == parent: pass
        os._exit(0)";
    let think = |seconds| {
        format!(
            "end = time.process_time() + {seconds}\n    while o.step < 2 and time.process_time() < end: pass"
        )
    };
    let spinners = "for _ in range(8):\n        if os.fork() == 0:\n            while True: pass";
    let line = "analyse --agents python:class:timeout=500 --threads 1";
    for (body, busy, is_in_time) in [
        (think(0.25), "8", true),
        (think(1.0), "2", false),
        ("time.sleep(2)".to_owned(), "2", false),
        (format!("{spinners}\n    {}", think(0.25)), "0", false),
    ] {
        let ran = class_of_one(&body).launched_by(&crowd.replace("COUNT", busy), line);
        assert_eq!(!ran.stderr.contains("no move within 500 ms"), is_in_time, "{body}: {ran:?}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_fault_of_the_machine_stops_the_run_and_a_false_complaint_does_not() {
    let at = class_of_one("raise OSError(28, 'No space left on device')");
    assert_eq!(at.forfeits_of_class("").len(), 2);

    // No file may pass 512K, which the program meets as it would a quota.
    let quota = "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN)\n\
                 resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 19, 1 << 19))";
    let ran = at.launched_by(
        quota,
        &format!("tournament --agents python:class {FLAGS}").replace("run", "full"),
    );
    assert!(ran.status == Some(1) && ran.stderr.contains("no agent's fault"), "{ran:?}");
    assert!(!at.lab.path("full/forfeits.csv").exists());
    at.ok("resume full");

    let mut command = at.command(&format!("tournament --agents python:class {FLAGS}"));
    let ran = Ran::of(command.env("TMPDIR", at.lab.path("nowhere")));
    assert!(ran.status == Some(1) && ran.stderr.contains("temporary folder"), "{ran:?}");
    assert!(fs::exists(at.lab.path("run/games.csv")).unwrap());
}
