//! Classes of engines in compiled languages, built and run under the default confinement.

use crate::adapters::lab_with;

/// Speaks UGI on 3x3 for a student's `pick`, which is given the `position` line.
const C_SHIM: &str = r#"#include <stdio.h>
#include <string.h>
const char *pick(const char *position);
int main() {
    char line[999], position[999];
    while (fgets(line, 999, stdin)) {
        if (!strcmp(line, "ugi\n")) puts("option name Game type string\nugiok");
        if (!strcmp(line, "isready\n")) puts("readyok");
        if (line[0] == 'p') strcpy(position, line);
        if (line[0] == 'g') printf("bestmove %.2s\n", pick(position));
        fflush(stdout);
    }
}"#;
const C_PLAYER: &str = r#"#include <string.h>
const char *pick(const char *position) {
    const char *cell = "a1\0a2\0a3\0b1\0b2\0b3\0c1\0c2\0c3";
    while (strstr(position, cell)) cell += 3;
    return cell;
}"#;

#[test]
#[ignore = "needs Python, make and g++"]
fn a_class_in_c_plus_plus_is_built_and_the_compiler_s_errors_reach_the_handout() {
    let at = lab_with(&[
        ("shim/shim.cpp", C_SHIM),
        ("shim/Makefile", "bot: shim.cpp player.cpp\n\t@g++ -o bot shim.cpp player.cpp"),
        ("class/ann/player.cpp", C_PLAYER),
        ("class/ann/bot", "built on another machine"),
        ("class/cy/player.cpp", "int a = <b>;"),
        ("class/di/player.cpp", ""),
        ("class/ed/essay.pdf", ""),
        ("bob/README.md", ""),
        ("bob/project/src/player.cpp", C_PLAYER),
    ]);
    at.script("shutil.make_archive('class/bob', 'zip', 'bob')");
    let found = at.people("ugi:class:with=shim:build=(make):cmd=(./bot)");
    assert_eq!(found[..2], ["ann", "bob"]);
    let reasons = [
        ("cy: build: the build failed", "player.cpp:1:9: error"),
        ("di: build:", "undefined reference"),
        ("ed: format:", "it has no code, only `essay.pdf`"),
    ];
    for (row, (start, words)) in found[2..].iter().zip(reasons) {
        assert!(row.starts_with(start) && row.contains(words), "{row}");
    }
    assert!(found.len() == 5 && !at.lab.read("run/manifest.toml").contains("ttt-lab-submission"));
    assert!(at.handout("cy").contains("int a = &lt;b&gt;;"));
    assert_eq!(at.lab.names("class/ann"), ["bot", "player.cpp"]);
}

#[test]
#[ignore = "needs Python and a JDK"]
fn java_is_built_and_runs_within_the_default_memory() {
    let main = r#"public class Main { // Café
    public static void main(String[] words) throws Exception {
        java.io.File.createTempFile("own", null);
        var lines = new java.util.Scanner(System.in);
        while (lines.hasNextLine()) switch (lines.nextLine().split(" ")[0]) {
            case "ugi": System.out.println("ugiok"); break;
            case "isready": System.out.println("readyok"); break;
            case "go": System.out.println("bestmove " + game.Player.pick());
        }
    }
}"#;
    let player = r#"package game;
public class Player { public static String pick() { return "b" + (2 + (new int[1 << 20])[0]); } }"#;
    let at = lab_with(&[("class/ann/work/game/Player.java", player)]);
    // As editors on Windows save it: with a byte order mark, or in a code page.
    at.write("shim/Main.java", &format!("\u{feff}{main}"));
    let saved = [player.as_bytes(), b" // Zo\xeb"].concat();
    std::fs::write(at.lab.path("class/ann/work/game/Player.java"), saved).unwrap();
    let spec = "ugi:class:with=shim:build=(javac Main.java):cmd=(java Main)";
    let ran = at.ok(&format!("analyse --agents '{spec}' --format csv"));
    assert!(ran.stdout.contains(",ann,b2,"), "{ran:?}");
}

const ENGINE: &str = "#!/bin/sh
while read command rest; do case $command in
    ugi) echo ugiok;; isready) echo readyok;; position) played=$rest;;
    go) for cell in a1 a2 a3 b1 b2 b3 c1 c2 c3; do
        case $played in *$cell*) ;; *) echo bestmove $cell; break;; esac
    done;;
esac; done";

#[test]
#[ignore = "needs Python"]
fn a_class_of_engines_resumes_and_takes_latecomers_and_one_bad_program_stops_nobody() {
    let at = lab_with(&[
        ("class/ann/bot", ENGINE),
        ("class/bob/bot", "#!/no/such/shell"),
        ("class/cy/other", ENGINE),
        ("late/di/bot", ENGINE),
    ]);
    let found = at.people("ugi:class:cmd=(./bot)");
    assert!(found[1].starts_with("bob: crash: `./bot` does not run on this system"), "{found:?}");
    assert_eq!([&found[0], &found[2]], ["ann", "cy: format: it has no `bot`"]);
    at.ok("add run --agents ugi:late/di");
    assert!(at.lab.read("run/standings.csv").contains("di,"));
    at.lab.copy("run", "again");
    at.write("again/games.csv", "");
    at.ok("resume again");
    assert_eq!(at.lab.read("again/games.csv"), at.lab.read("run/games.csv"));
    at.write("again/games.csv", "");
    at.write("class/ann/bot", &format!("{ENGINE}\n"));
    assert!(at.refused("resume again").contains("`bot` of `ann` has changed"));
}

#[test]
#[ignore = "needs Python"]
fn one_project_s_folders_are_no_class_and_a_class_s_folders_may_have_any_names() {
    let files = ["versions/v1/bot", "versions/v2/bot", "one/bot", "one/search/x.c", "one/eval/y.c"];
    let at = lab_with(&files.map(|name| (name, ENGINE)));
    assert_eq!(at.people("ugi:versions:cmd=(./bot)"), ["v1", "v2"]);
    assert_eq!(at.people("ugi:one:cmd=(./bot)"), ["one"]);
}

#[test]
#[ignore = "needs Python"]
fn a_build_may_use_the_python_and_the_rust_of_a_version_manager() {
    let at = lab_with(&[("class/ann/bot", ENGINE)]);
    let build = "python3 -c pass && rustc --version";
    assert_eq!(at.people(&format!("ugi:class:build=({build}):cmd=(./bot)")), ["ann"]);
}

#[test]
#[ignore = "needs Python"]
fn a_build_gets_nothing_of_the_teacher_s_even_through_a_link() {
    let at = lab_with(&[("marks.csv", "secret"), ("class/ann/bot", ENGINE)]);
    let marks = at.lab.path("marks.csv").display().to_string();
    at.write("class/ann/make.sh", &format!("cat {marks}; ln -s {marks} link; mkfifo pipe"));
    at.write("class/ann/run.sh", "cat link >&2; exec sh bot");
    assert_eq!(at.people("ugi:class:build=(sh make.sh):cmd=(sh run.sh)"), ["ann"]);
    let printed = at.lab.read("run/stderr.log");
    assert!(printed.contains("No such file") && !printed.contains("secret"), "{printed}");
}

#[test]
#[ignore = "needs Python"]
fn an_experiment_finds_the_teacher_s_files_beside_itself_and_builds_once() {
    let study = |name| {
        format!(
            "[[study]]\nname = '{name}'\nkind = 'tournament'\ngames = 2\n\
             agents = ['ugi:class:with=shim:build=(echo >> COUNT):cmd=(./bot):confine=off', 'random']\n"
        )
    };
    let at = lab_with(&[("course/class/ann/player.c", ""), ("course/shim/bot", ENGINE)]);
    let count = at.lab.path("builds").display().to_string();
    let text = format!("seed = 1\n{}{}", study("first"), study("second"));
    at.write("course/it.toml", &text.replace("COUNT", &count));
    at.ok("run course/it.toml --out run");
    assert_eq!(at.lab.read("builds").lines().count(), 1);
}
