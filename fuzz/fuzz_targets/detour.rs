//! Detour tile sets. The magic comes from the seeds.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    navbake_fuzz::bake("level.bin", bytes);
});
