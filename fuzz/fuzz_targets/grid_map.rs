//! Moving AI and PNG grid maps.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = navbake_build::read_bytes("no-such-folder/level.map".as_ref(), bytes);
});
