//! Refuses tables that would not fit, before the system ends the program for it.

use std::fs;

use crate::error::{Error, Result};
use crate::units::{counted, size_text};

/// Taken as the machine's memory where the system does not say.
const ASSUMED_BYTES: u64 = 64 << 30;

pub fn check_memory(bytes_each_thread: u64, threads: usize) -> Result<()> {
    let needed = bytes_each_thread.saturating_mul(threads as u64);
    let known = machine_bytes();
    let there_is = known.unwrap_or(ASSUMED_BYTES);
    if needed <= there_is {
        return Ok(());
    }
    let [needed, there_is] = [needed, there_is].map(|bytes| size_text(bytes >> 20 << 20));
    let limit = if known.is_some() { "this machine has" } else { "the limit is" };
    let fix = match threads {
        1 => "use smaller tables, as in `tt=64M`, or fewer playouts",
        _ => "use smaller tables, as in `tt=64M`, or fewer playouts, or lower `--threads`",
    };
    let threads = counted(threads as u64, "thread");
    Err(Error::input(format!("this needs {needed} of memory on {threads}; {limit} {there_is}"))
        .fix(fix))
}

/// On Linux, the least of the installed memory and a container's limit.
fn machine_bytes() -> Option<u64> {
    let installed = fs::read_to_string("/proc/meminfo").ok().and_then(|text| {
        let line = text.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
        line.split_whitespace().next()?.parse::<u64>().ok()?.checked_mul(1024)
    });
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
        .map(|path| fs::read_to_string(path).ok()?.trim().parse().ok());
    limits.into_iter().flatten().chain(installed).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_more_memory_than_there_is_is_refused() {
        assert!(check_memory(1 << 20, 2).is_ok());
        let message = check_memory(1 << 50, 8).unwrap_err().to_string();
        assert!(message.contains("8 threads") && message.contains("`tt=64M`"), "{message}");
    }
}
