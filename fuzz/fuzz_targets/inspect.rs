//! `verify` on a blob whose checksum is made right, and `stats` and `why` on one that passes.

#![no_main]

use navbake_build::inspect::{self, Coverage, Question};
use navbake_runtime::{Blob, format};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut bytes, checksum) = (bytes.to_vec(), format::checksum(bytes));
    let Some(field) = bytes.get_mut(8..format::CHECKSUM_FROM) else { return };
    field.copy_from_slice(&checksum.to_le_bytes());
    if inspect::verify(&bytes, Coverage::Bounded).is_ok() {
        let blob = Blob::new(&bytes).expect("it has been verified");
        let _ = inspect::stats(&blob);
        let _ = inspect::why(&blob, &Question::new([2.0, 0.0, 6.0], [22.0, 0.0, 8.0]));
    }
});
