//! Pictures, models and the viewer's server, checked on small levels whose shape is known.

mod models;
mod pictures;
mod server;

use std::fs;
use std::path::Path;

use navbake_build::{MapFile, Options, Silent, bake};

/// A name with all that the baker allows and that could break out of XML, JSON or a line of OBJ.
const AWKWARD: &str = "</text>&\" #\u{ffff} é\\";

/// Bakes one input file, under a map file with these further lines.
fn baked(name: &str, input: impl AsRef<[u8]>, map_file: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), input).unwrap();
    fs::write(folder.path().join("map.toml"), format!("inputs = [{name:?}]\n{map_file}")).unwrap();
    bake_map_file(&folder.path().join("map.toml"))
}

fn bake_map_file(path: &Path) -> Vec<u8> {
    let recipe = &MapFile::read(path).unwrap().agents[0].recipe;
    bake(recipe, &Options::default(), &Silent).unwrap().bytes
}

fn quad(corners: [[f64; 3]; 4]) -> String {
    corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat() + "f -4 -3 -2 -1\n"
}

/// Where a test level is put, and the lines of a map file that say so.
#[derive(Debug, Clone, Copy)]
struct Placing {
    z_up: bool,
    offset: [f64; 3],
}

const PLAIN: Placing = Placing { z_up: false, offset: [0.0; 3] };
const PLACINGS: [Placing; 3] = [
    PLAIN,
    Placing { z_up: true, offset: [-50.0, 20.0, 3.0] },
    Placing { z_up: true, offset: [40_000_001.0, -30_000_001.0, 100.0] },
];

impl Placing {
    fn place(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let turned = if self.z_up { [x, -z, y] } else { [x, y, z] };
        [0, 1, 2].map(|axis| turned[axis] + self.offset[axis])
    }

    fn up_line(self) -> &'static str {
        if self.z_up { "up = \"z\"\n" } else { "" }
    }

    /// A yard of 90 by 60 with an L's notch beyond x = 60 and z = 30, and a deck 6 up that covers x
    /// from 20 to 40 and z from 10 to 20. It has an area, a gate and a link to the deck, all `name`.
    fn yard(self, name: &str) -> Vec<u8> {
        let level = |[x0, x1]: [f64; 2], y, [z0, z1]: [f64; 2]| {
            quad([[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]].map(|at| self.place(at)))
        };
        let obj = level([0.0, 60.0], 0.0, [0.0, 60.0])
            + &level([60.0, 90.0], 0.0, [0.0, 30.0])
            + &level([20.0, 40.0], 6.0, [10.0, 20.0]);
        let volume = |a, b| {
            let [a, b] = [a, b].map(|corner| glam::DVec3::from(self.place(corner)));
            format!("min = {:?}, max = {:?}", a.min(b).to_array(), a.max(b).to_array())
        };
        let name = serde_json::to_string(name).unwrap();
        let lines = format!(
            "{}area = [{{ name = {name}, cost = 1.5, {} }}]\ngate = [{{ name = {name}, {} }}]\n\
             link = [{{ kind = {name}, from = {:?}, to = {:?} }}]",
            self.up_line(),
            volume([5.0, -1.0, 40.0], [15.0, 1.0, 50.0]),
            volume([69.0, -1.0, -1.0], [71.0, 1.0, 31.0]),
            self.place([30.0, 0.0, 28.0]),
            self.place([30.0, 6.0, 15.0]),
        );
        baked("yard.obj", obj, &lines)
    }
}

/// Three nodes in a one-way chain. The last has a position only if `placed`.
fn chain(placed: bool) -> Vec<u8> {
    let mut graph = serde_json::json!({
        "nodes": [{"id": "a", "position": [0, 0]}, {"id": AWKWARD, "position": [10, 0]}, {"id": "c"}],
        "edges": [
            {"from": "a", "to": AWKWARD, "kind": "jump", "cost": 1},
            {"from": AWKWARD, "to": "c", "kind": "land", "cost": 2},
        ],
    });
    if placed {
        graph["nodes"][2]["position"] = [10, 8].into();
    }
    baked("chain.json", graph.to_string(), "")
}
