//! 2D navmeshes.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    navbake_fuzz::bake("level.mesh", bytes);
});
