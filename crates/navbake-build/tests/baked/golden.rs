//! The sample maps bake to the same bytes on every machine.

use navbake_build::{MapFile, Options, Silent, bake};
use navbake_runtime::Blob;

/// As `navbake stats --json` prints them. Change one only with a change that is meant to alter
/// what is baked.
const CHECKSUMS: [(&str, &str); 3] =
    [("crypt", "eb41cfa3b6eaad45"), ("galaxy", "75df35a6b2e52e7c"), ("keep", "bec263d4d0b04dd1")];

#[test]
fn the_sample_maps_bake_to_known_bytes() {
    let found = CHECKSUMS.map(|(name, _)| {
        let file = format!("{}/../../assets/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let recipe = &MapFile::read(file).unwrap().agents[0].recipe;
        let bytes = bake(recipe, &Options::default(), &Silent).unwrap().bytes;
        (name, format!("{:016x}", Blob::new(&bytes).unwrap().checksum()))
    });
    assert_eq!(found, CHECKSUMS.map(|(name, checksum)| (name, checksum.to_owned())));
}
