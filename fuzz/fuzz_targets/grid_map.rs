//! Moving AI and PNG grid maps.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    navbake_fuzz::bake("level.map", bytes);
});
