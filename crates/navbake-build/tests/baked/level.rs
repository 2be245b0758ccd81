//! Levels drawn in metres with y up, then written in any convention and baked.

use std::fmt::Write;

use glam::{DVec3, Vec3};
use navbake_build::{
    AreaSpec, Error, GateSpec, LinkSpec, Options, Recipe, Settings, Silent, Up, Volume, bake,
};
use navbake_runtime::{Blob, Location, Navmesh, Path, QueryError};

/// Tile lines lie this far apart, from the level's least corner.
pub const TILE: f64 = 38.4;

/// Where a level lies, and its axes and units.
#[derive(Debug, Clone, Copy)]
pub struct Convention {
    pub units: f64,
    pub up: Up,
    pub offset: [f64; 3],
}

pub const PLAIN: Convention = Convention { units: 1.0, up: Up::Y, offset: [0.0; 3] };
pub const CONVENTIONS: [Convention; 5] = [
    PLAIN,
    Convention { offset: [10e3, 120.0, -10e3], ..PLAIN },
    Convention { offset: [-1e6, -3e3, 1e6], ..PLAIN },
    Convention { units: 100.0, ..PLAIN },
    Convention { up: Up::Z, ..PLAIN },
];

impl Convention {
    fn turn(self, [x, y, z]: [f64; 3]) -> DVec3 {
        DVec3::from(if self.up == Up::Z { [x, -z, y] } else { [x, y, z] }) * self.units
    }

    fn place(self, point: [f64; 3]) -> [f64; 3] {
        (self.turn(point) + DVec3::from(self.offset)).into()
    }

    fn volume(self, Volume { min, max }: Volume) -> Volume {
        let [a, b] = [min, max].map(|corner| DVec3::from(self.place(corner)));
        Volume { min: a.min(b).into(), max: a.max(b).into() }
    }
}

/// Rectangles are `[least x, least z, greatest x, greatest z]`.
#[derive(Debug, Clone, Default)]
pub struct Level {
    /// The faces of each file.
    files: Vec<Vec<Vec<[f64; 3]>>>,
    recipe: Recipe,
}

impl Level {
    pub fn new() -> Self {
        Self::default().next_file()
    }

    pub fn next_file(mut self) -> Self {
        self.files.push(Vec::new());
        self
    }

    pub fn face(mut self, corners: &[[f64; 3]]) -> Self {
        self.files.last_mut().unwrap().push(corners.to_vec());
        self
    }

    /// Ground that rises along x.
    pub fn ramp(self, [x0, z0, x1, z1]: [f64; 4], y0: f64, y1: f64) -> Self {
        self.face(&[[x0, y0, z0], [x0, y0, z1], [x1, y1, z1], [x1, y1, z0]])
    }

    pub fn floor(self, rectangle: [f64; 4], y: f64) -> Self {
        self.ramp(rectangle, y, y)
    }

    /// Four walls and a top.
    pub fn block(self, rectangle @ [x0, z0, x1, z1]: [f64; 4], bottom: f64, top: f64) -> Self {
        let ring = [[x0, z0], [x1, z0], [x1, z1], [x0, z1], [x0, z0]];
        ring.array_windows().fold(self.floor(rectangle, top), |level, &[[ax, az], [bx, bz]]| {
            level.face(&[[ax, bottom, az], [ax, top, az], [bx, top, bz], [bx, bottom, bz]])
        })
    }

    /// Moves the faces that are drawn so far.
    pub fn moved(mut self, place: impl Fn([f64; 3]) -> [f64; 3]) -> Self {
        self.files.iter_mut().flatten().flatten().for_each(|corner| *corner = place(*corner));
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut Recipe)) -> Self {
        change(&mut self.recipe);
        self
    }

    pub fn settings(self, change: impl FnOnce(&mut Settings)) -> Self {
        self.with(|recipe| change(&mut recipe.settings))
    }

    pub fn link(self, kind: &str, from: [f64; 3], to: [f64; 3], cost: Option<f64>) -> Self {
        self.with(|recipe| recipe.links.push(link(kind, from, to, cost)))
    }

    pub fn gate(self, name: &str, min: [f64; 3], max: [f64; 3]) -> Self {
        self.with(|recipe| recipe.gates.push(GateSpec::new(name, Volume { min, max })))
    }

    pub fn area(self, name: &str, cost: f64, min: [f64; 3], max: [f64; 3]) -> Self {
        self.with(|recipe| recipe.areas.push(area(name, cost, Volume { min, max })))
    }

    pub fn bake(&self) -> Map {
        self.bake_in(PLAIN)
    }

    pub fn bake_in(&self, convention: Convention) -> Map {
        Map { bytes: self.try_bake(convention, |_| ()).unwrap(), convention }
    }

    /// The level in each convention.
    pub fn bakes(&self) -> impl Iterator<Item = Map> {
        CONVENTIONS.into_iter().map(|convention| {
            println!("in {convention:?}");
            self.bake_in(convention)
        })
    }

    /// `change` has the last word on the recipe.
    pub fn try_bake(
        &self,
        convention: Convention,
        change: impl FnOnce(&mut Recipe),
    ) -> Result<Vec<u8>, Error> {
        let mut recipe = self.recipe.clone();
        (recipe.settings.up, recipe.settings.units_per_metre) = (convention.up, convention.units);
        for link in &mut recipe.links {
            (link.from, link.to) = (convention.place(link.from), convention.place(link.to));
            link.cost = link.cost.map(|cost| cost * convention.units);
        }
        let areas = recipe.areas.iter_mut().flat_map(|area| &mut area.volume);
        for volume in areas.chain(recipe.gates.iter_mut().map(|gate| &mut gate.volume)) {
            *volume = convention.volume(*volume);
        }
        recipe.seeds.iter_mut().for_each(|seed| *seed = convention.place(*seed));
        let files = self.files.iter().map(|faces| obj(faces, convention));
        bake_files("obj", files, |written| {
            recipe.inputs = std::mem::take(&mut written.inputs);
            *written = recipe;
            change(written);
        })
    }
}

fn obj(faces: &[Vec<[f64; 3]>], convention: Convention) -> String {
    let mut text = String::new();
    for face in faces {
        for [x, y, z] in face.iter().map(|&corner| convention.place(corner)) {
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        let indices: Vec<String> = (1..=face.len()).rev().map(|back| format!("-{back}")).collect();
        writeln!(text, "f {}", indices.join(" ")).unwrap();
    }
    text
}

pub fn link(kind: &str, from: [f64; 3], to: [f64; 3], cost: Option<f64>) -> LinkSpec {
    let mut link = LinkSpec::new(kind, from, to);
    link.cost = cost;
    link
}

pub fn area(name: &str, cost: f64, volume: Volume) -> AreaSpec {
    let mut area = AreaSpec::new(name, cost);
    area.volume = Some(volume);
    area
}

/// Writes texts to a new folder, and bakes them as the inputs of one recipe.
pub fn bake_files(
    extension: &str,
    texts: impl IntoIterator<Item = String>,
    change: impl FnOnce(&mut Recipe),
) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir().unwrap();
    let mut recipe = Recipe::new(texts.into_iter().enumerate().map(|(index, text)| {
        let path = folder.path().join(format!("part{index}.{extension}"));
        std::fs::write(&path, text).unwrap();
        path
    }));
    change(&mut recipe);
    Ok(bake(&recipe, &Options::default(), &Silent)?.bytes)
}

/// Bakes a grid map, in which `.` can be walked.
pub fn bake_grid(rows: &[String], change: impl FnOnce(&mut Recipe)) -> Vec<u8> {
    let (height, width, rows) = (rows.len(), rows[0].len(), rows.join("\n"));
    let text = format!("type octile\nheight {height}\nwidth {width}\nmap\n{rows}\n");
    bake_files("map", [text], change).unwrap()
}

pub fn open(bytes: &[u8]) -> Navmesh<'_> {
    Blob::new(bytes).unwrap().navmesh().unwrap()
}

/// A position in metres with y up, whatever the navmesh's convention.
pub fn metres(mesh: &Navmesh, [x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::from(if mesh.is_z_up() { [x, z, -y] } else { [x, y, z] }) / mesh.units_per_metre()
}

/// A baked level, which is asked in the coordinates that it was drawn in.
pub struct Map {
    pub bytes: Vec<u8>,
    convention: Convention,
}

impl Map {
    pub fn mesh(&self) -> Navmesh<'_> {
        open(&self.bytes).relative_to(self.convention.offset)
    }

    pub fn units(&self) -> f32 {
        self.convention.units as f32
    }

    pub fn at(&self, point: [f64; 3]) -> [f32; 3] {
        self.convention.turn(point).as_vec3().into()
    }

    pub fn metres(&self, position: [f32; 3]) -> Vec3 {
        metres(&self.mesh(), position)
    }

    #[track_caller]
    pub fn locate(&self, point: [f64; 3]) -> Location {
        self.mesh().closest_point(self.at(point)).unwrap()
    }

    pub fn try_path(&self, from: [f64; 3], to: [f64; 3]) -> Result<Path, QueryError> {
        let mut path = Path::new();
        self.mesh().find_path(self.at(from), self.at(to), &mut path).map(|()| path)
    }

    #[track_caller]
    pub fn path(&self, from: [f64; 3], to: [f64; 3]) -> Path {
        self.try_path(from, to).unwrap()
    }

    #[track_caller]
    pub fn relaxed(&self, from: [f64; 3], to: [f64; 3]) -> Path {
        let mut path = self.path(from, to);
        assert_eq!(self.mesh().relax(&mut path, 100_000), Ok(true));
        path
    }

    #[track_caller]
    pub fn reaches(&self, from: [f64; 3], to: [f64; 3]) -> bool {
        self.mesh().reachable(self.locate(from).polygon, self.locate(to).polygon).unwrap()
    }

    pub fn points(&self, path: &Path) -> Vec<Vec3> {
        path.points().map(|position| self.metres(position)).collect()
    }

    pub fn length(&self, path: &Path) -> f32 {
        path.length() / self.units()
    }

    pub fn kinds(&self, path: &Path) -> Vec<&str> {
        self.mesh().segments(path).unwrap().map(|segment| segment.kind).collect()
    }
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}
