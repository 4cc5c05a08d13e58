#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| ttt_lab::fuzzing::submissions(data));
