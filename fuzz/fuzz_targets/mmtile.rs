//! The one tile of an `.mmap`.

#![no_main]

use navbake_build::{Options, Recipe, Silent};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (folder, _) = navbake_fuzz::save("0003232.mmtile", bytes);
    let map = folder.path().join("000.mmap");
    std::fs::write(&map, [0; 28]).expect("room for the input");
    let _ = navbake_build::bake(&Recipe::new([map]), &Options::default(), &Silent);
});
