//! Heightmaps. The last byte says how a RAW file is laid out.

#![no_main]

use navbake_build::{Heightmap, Recipe};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&layout, bytes)) = bytes.split_last() else { return };
    let mut spec = Heightmap::new(1.0, 20.0);
    spec.big_endian = layout & 1 != 0;
    spec.size = (layout > 1).then_some([layout >> 1 & 7, layout >> 4].map(u32::from));
    let (_folder, path) = navbake_fuzz::save("hills", bytes);
    let mut recipe = Recipe::new([path]);
    recipe.inputs[0].heightmap = Some(spec);
    let _ = navbake_read::read_scene(&recipe);
});
