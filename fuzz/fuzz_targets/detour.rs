//! Detour tile sets. The magic comes from the seeds.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = navbake_build::read_bytes("no-such-folder/level.bin".as_ref(), bytes);
});
