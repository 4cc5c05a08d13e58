//! `net=(python:FILE)`: sends batches of boards to the processes that run the file.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::json;

use super::boards::{Boards, Predictions};
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::eval::python::{HostScript, PythonPool};
use crate::program::{Deadline, Failure, Process, PythonCode, printable};

/// The script that runs a network's file. The Python package calls its `predict` for a callable.
pub const NETWORK_HOST: &str = include_str!("network_host.py");
pub const SCRIPT: HostScript = HostScript {
    source: NETWORK_HOST,
    noun: "network",
    example: "net=(python:net.py)",
    requirement: "load in Python 3 with NumPy, and define `network(boards)`",
    loading_ms: 120_000,
    // Each of our threads has a process, so the user's library must not take every core too.
    environment: &[("OMP_NUM_THREADS", "1")],
    setup: |it| json!({ "method": "load", "sizes": [it.rows(), it.columns(), it.actions()] }),
};
const BATCH_MS: u64 = 60_000;

/// Numbers the requests. An answer repeats the number of its own.
static REQUESTS: AtomicU64 = AtomicU64::new(0);

pub fn predict(pool: &PythonPool, name: &str, boards: &Boards, stop: &Stop) -> Result<Predictions> {
    let fail = |failure: Failure| boards.failure(name, None, &failure.detail);
    let mut process = pool.take(stop).map_err(fail)?;
    let answer = ask(&pool.code, &mut process, boards);
    // An engine's host stops most searches, and a network may take seconds to load again.
    if answer.is_ok() || stop.is_requested() {
        pool.put_back(process);
    }
    let answer = answer.map_err(fail)?;
    if let Some((at, why)) = answer.strip_prefix("! ").and_then(|rest| rest.split_once(' ')) {
        return Err(boards.failure(name, at.parse().ok(), &printable(why)));
    }
    boards.read_answer(name, &bytes_of_hex(&answer))
}

/// Sends the boards. The answer is their numbers in hexadecimal, or `! BOARD REASON`.
fn ask(code: &PythonCode, process: &mut Process, boards: &Boards) -> Result<String, Failure> {
    let deadline = || Deadline::new(BATCH_MS, "answer");
    let number = REQUESTS.fetch_add(1, Ordering::Relaxed);
    let planes: String = boards.planes().into_iter().map(|bit| char::from(b'0' + bit)).collect();
    process.send(&json!({ "method": "answer", "number": number, "planes": planes }).to_string());
    // Skip the answers that stopped searches left unread.
    let mut answer = loop {
        let answer = code.answer(process, deadline(), false)?;
        if let Some(answer) = answer.strip_prefix(&format!("{number} ")) {
            break answer.to_owned();
        }
    };
    let digits = 16 * boards.count() * (boards.rules().actions() + 1);
    while answer.len() < digits && !answer.starts_with('!') {
        answer += &process.receive(&mut deadline())?;
    }
    Ok(answer)
}

fn bytes_of_hex(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    text.as_bytes().as_chunks().0.iter().map(|&[high, low]| digit(high) << 4 | digit(low)).collect()
}
