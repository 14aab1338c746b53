#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(crawlspace_fuzz::import(bytes)));
