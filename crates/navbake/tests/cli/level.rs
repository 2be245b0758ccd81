//! What a bake leaves out, and `navbake verify --level`.

use crate::Folder;

/// A floor with a block on it, whose top is at this height and which starts at this x.
fn yard(x: f64, top: f64) -> String {
    let ring = [(x, 10.0), (x, 16.0), (x + 6.0, 16.0), (x + 6.0, 10.0)];
    let corners = [0.0, top].map(|y| ring.map(|(x, z)| format!("v {x} {y} {z}\n")).concat());
    corners.concat()
        + "f 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n\
           v 0 0 0\nv 0 0 24\nv 24 0 24\nv 24 0 0\nf 9 10 11 12\n"
}

#[test]
fn the_summary_says_what_was_left_out() {
    let folder = Folder::new();
    folder.write("yard.obj", yard(10.0, 4.0));
    folder.run("bake yard.obj -o yard.navb --least-island 30", 0).shows(&[
        "left out 23.0 m² in 1 island inside closed solids",
        "left out 23.0 m² in 1 island under --least-island",
    ]);
}

#[test]
fn a_blob_passes_for_its_own_level_and_fails_for_another() {
    let folder = Folder::new();
    folder.write("yard.obj", yard(10.0, 4.0));
    folder.write("yard.toml", "inputs = ['yard.obj']");
    folder.run("bake yard.obj -o yard.navb --radius 0.4 --slope 10", 0);
    for level in ["yard.obj", "yard.toml"] {
        let said = folder.run(&format!("verify yard.navb --level {level}"), 0);
        said.shows(&["heights: ok", "radius: ok", "at least 0.36 m", "lost ground: ok"]);
    }

    let sheet = |y0: f64, y1: f64| {
        yard(10.0, 4.0)
            + &format!("v 2 {y0} 2\nv 2 {y0} 6\nv 4 {y1} 6\nv 4 {y1} 2\nf -4 -3 -2 -1\n")
    };
    let others = [
        (yard(10.0, 4.5), "heights: FAILED"),
        (yard(9.8, 4.0), "radius: FAILED"),
        (yard(11.0, 4.0), "lost ground: FAILED"),
        (sheet(1.8, 1.8), "headroom: FAILED"),
        (sheet(0.0, 0.6), "slope: FAILED"),
        (yard(10.0, 4.0).replace("v 24 0 ", "v 20 0 "), "steps: FAILED"),
    ];
    for (other, wanted) in others {
        folder.write("other.obj", other);
        folder.run("verify yard.navb --level other.obj", 1).shows(&[wanted]);
    }
}

#[test]
fn a_giant_s_square_corners_are_not_lost_ground() {
    let folder = Folder::new();
    folder.write("yard.obj", yard(10.0, 4.0));
    folder.write("other.obj", yard(13.0, 4.0));
    for radius in [1.5, 2.0, 2.5] {
        folder.run(&format!("bake yard.obj -o yard.navb --radius {radius}"), 0);
        folder.run("verify yard.navb --level yard.obj", 0);
        folder.run("verify yard.navb --level other.obj", 1).shows(&["lost ground: FAILED"]);
    }
}

#[test]
fn the_sample_castle_is_true_to_its_level() {
    let folder = Folder::new();
    folder.write("keep.obj", include_str!("../../../../assets/keep.obj"));
    folder.run("bake keep.obj -o keep.navb", 0);
    folder.run("verify keep.navb --level keep.obj", 0).shows(&["radius: ok"]);
}
