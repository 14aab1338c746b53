#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| crawlspace_fuzz::import(bytes));
