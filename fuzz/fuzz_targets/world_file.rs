//! World files, beside the zones of the sample world.

#![no_main]

use std::sync::LazyLock;

const NAMES: [&str; 4] = ["cave", "forest", "island", "town"];
static ZONES: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| NAMES.map(navbake_fuzz::sample_zone));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (folder, path) = navbake_fuzz::save("world.toml", bytes);
    for (name, blob) in NAMES.iter().zip(&*ZONES) {
        std::fs::write(folder.path().join(format!("{name}.navb")), blob).expect("room for a zone");
    }
    let _ = navbake_build::bake_world(path, folder.path(), &navbake_build::Silent);
});
