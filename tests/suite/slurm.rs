//! `examples/slurm.sh`, under an `sbatch` that runs each job at once.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Lab, Ran, program};

/// It fails if it is given the option in `REFUSE`. While it has one, jobs only wait.
pub const SBATCH: &str = r#"
echo "sbatch $*" >>calls
[[ -n $REFUSE && $* == *$REFUSE* ]] && exit 1
tasks=1
while [[ $1 == --* ]]; do [[ $1 == --array=* ]] && tasks=${1##*-}; shift; done
for task in $(seq "$tasks"); do [[ -n $REFUSE ]] || SLURM_ARRAY_TASK_ID=$task bash "$@" >&2; done
echo '77;cluster'"#;

fn cluster() -> Lab {
    let lab = Lab::new();
    let logged = format!("echo \"ttt-lab $*\" >>calls; exec '{}' \"$@\"", program());
    for (name, script) in
        [("sbatch", SBATCH), ("scancel", "echo \"scancel $*\" >>calls"), ("ttt-lab", &logged)]
    {
        fs::write(lab.path(name), format!("#!/usr/bin/env bash\n{script}\n")).unwrap();
        fs::set_permissions(lab.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    lab
}

fn submit(lab: &Lab, flags: &str, refused_option: &str) -> Ran {
    let path = format!("{}:{}", lab.path("").display(), std::env::var("PATH").unwrap());
    let line = format!("2 big tournament --agents random,ab:1 --seed 1 {flags}");
    let mut command = Command::new("bash");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm.sh")).args(line.split(' '));
    command.env("PATH", path).env("REFUSE", refused_option).env("SLURM_CPUS_PER_TASK", "4");
    Ran::of(command.env_remove("TTT_LAB").current_dir(lab.path("")))
}

#[test]
fn a_shard_has_a_thread_for_each_of_its_cores_unless_the_flags_say_otherwise() {
    let lab = cluster();
    for _ in ["played", "resumed"] {
        assert_eq!(submit(&lab, "--games 8", "").status, Some(0));
    }
    let calls = lab.read("calls");
    assert_eq!(calls.matches("--threads 4").count(), 4, "{calls}");
    assert!(calls.contains("--cpus-per-task=4") && calls.contains("afterok:77 "), "{calls}");
    assert_eq!(lab.csv("big/merged/games.csv").len(), 8);

    let lab = cluster();
    submit(&lab, "--games 8 --threads 2", "");
    assert!(lab.path("big/merged").exists() && !lab.read("calls").contains("--threads 4"));
}

#[test]
fn a_refused_submission_leaves_nothing_in_the_way_of_the_next() {
    for refused in ["--array", "--dependency"] {
        let lab = cluster();
        assert_eq!(submit(&lab, "--games 8", refused).status, Some(1));
        assert!(!lab.path("big").exists());
        assert_eq!(lab.read("calls").contains("scancel 77"), refused == "--dependency");
        assert_eq!(submit(&lab, "--games 4", "").status, Some(0));
        // Shards that exist stay tied to their command.
        assert_eq!(submit(&lab, "--games 4", refused).status, Some(1));
        assert_eq!(submit(&lab, "--games 8", "").status, Some(2));
    }
}
