//! An OBJ file in the making, and the plain shapes that maps are built from.

use std::f64::consts::TAU;
use std::fmt::Write;

/// A point seen from above: x and z.
pub type Spot = [f64; 2];
/// A range along one axis.
pub type Extent = [f64; 2];

/// A place and a heading. Shapes are given in its coordinates.
#[derive(Debug, Clone, Copy, Default)]
pub struct Frame {
    pub origin: [f64; 3],
    /// Radians about the vertical.
    pub turn: f64,
}

impl Frame {
    pub fn at(origin: [f64; 3], turn: f64) -> Self {
        Self { origin, turn }
    }

    pub fn place(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let ((sin, cos), [x0, y0, z0]) = (self.turn.sin_cos(), self.origin);
        [x0 + x * cos + z * sin, y0 + y, z0 + z * cos - x * sin]
    }

    /// A frame given in this one's coordinates.
    pub fn within(self, origin: [f64; 3], turn: f64) -> Self {
        Self::at(self.place(origin), self.turn + turn)
    }
}

/// The corners of a regular polygon, running as a floor does.
pub fn circle(radius: f64, sides: u32) -> Vec<Spot> {
    let angles = (0..sides).map(|side| (f64::from(side) + 0.5) * TAU / f64::from(sides));
    angles.map(|angle| [radius * angle.sin(), radius * angle.cos()]).collect()
}

pub fn rectangle([x0, x1]: Extent, [z0, z1]: Extent) -> [Spot; 4] {
    [[x0, z0], [x0, z1], [x1, z1], [x1, z0]]
}

#[derive(Default)]
pub struct Model {
    pub obj: String,
    pub triangles: usize,
    vertices: usize,
    material: &'static str,
}

impl Model {
    /// Starts a named object.
    pub fn object(&mut self, name: &str, material: &'static str) {
        self.obj += &format!("o {name}\n");
        self.material = "";
        self.paint(material);
    }

    pub fn paint(&mut self, material: &'static str) {
        if std::mem::replace(&mut self.material, material) != material {
            self.obj += &format!("usemtl {material}\n");
        }
    }

    /// Adds a vertex, to the millimetre, and gives its number.
    fn vertex(&mut self, point: [f64; 3]) -> usize {
        // Adding zero turns -0 into 0.
        let [x, y, z] = point.map(|at| (at * 1000.0).round() / 1000.0 + 0.0);
        writeln!(self.obj, "v {x} {y} {z}").expect("a string takes any text");
        self.vertices += 1;
        self.vertices
    }

    fn ring(&mut self, frame: Frame, outline: &[Spot], y: f64) -> Vec<usize> {
        outline.iter().map(|&[x, z]| self.vertex(frame.place([x, y, z]))).collect()
    }

    fn face(&mut self, corners: &[usize]) {
        self.obj.push('f');
        for corner in corners {
            write!(self.obj, " {corner}").expect("a string takes any text");
        }
        self.obj.push('\n');
        self.triangles += corners.len() - 2;
    }

    fn underside(&mut self, mut ring: Vec<usize>) {
        ring.reverse();
        self.face(&ring);
    }

    /// A square of ground over `extent` both ways, with a vertex about every `step` metres.
    pub fn terrain(&mut self, [from, to]: Extent, step: f64, height: impl Fn(f64, f64) -> f64) {
        let cells = ((to - from) / step).ceil() as usize;
        let at = |index: usize| from + (to - from) * index as f64 / cells as f64;
        let mut previous: Vec<usize> = Vec::new();
        for z in (0..=cells).map(at) {
            let row: Vec<_> =
                (0..=cells).map(at).map(|x| self.vertex([x, height(x, z), z])).collect();
            for (back, front) in previous.windows(2).zip(row.windows(2)) {
                self.face(&[back[0], front[0], back[1]]);
                self.face(&[back[1], front[0], front[1]]);
            }
            previous = row;
        }
    }

    /// A level face with no thickness.
    pub fn sheet(&mut self, frame: Frame, outline: &[Spot], y: f64) {
        let ring = self.ring(frame, outline, y);
        self.face(&ring);
    }

    /// An upright solid with a convex outline.
    pub fn prism(&mut self, frame: Frame, outline: &[Spot], [bottom, top]: Extent) {
        let (lower, upper) = (self.ring(frame, outline, bottom), self.ring(frame, outline, top));
        for from in 0..outline.len() {
            let to = (from + 1) % outline.len();
            self.face(&[lower[from], lower[to], upper[to], upper[from]]);
        }
        self.face(&upper);
        self.underside(lower);
    }

    pub fn block(&mut self, frame: Frame, x: Extent, y: Extent, z: Extent) {
        self.prism(frame, &rectangle(x, z), y);
    }

    /// A thick prism that stands on the frame's ground. A voxeliser sees only surfaces, so a low
    /// hidden ceiling keeps the ground inside from becoming a sealed room.
    pub fn mass(&mut self, frame: Frame, outline: &[Spot], top: f64) {
        const CEILING: f64 = 1.4;
        self.prism(frame, outline, [-3.0, top]);
        if top > CEILING {
            let ring = self.ring(frame, outline, CEILING);
            self.underside(ring);
        }
    }

    pub fn cone(&mut self, frame: Frame, outline: &[Spot], [bottom, top]: Extent) {
        let (ring, tip) =
            (self.ring(frame, outline, bottom), self.vertex(frame.place([0.0, top, 0.0])));
        for from in 0..ring.len() {
            self.face(&[ring[from], ring[(from + 1) % ring.len()], tip]);
        }
        self.underside(ring);
    }

    /// A fir, whose crown is overhead and too steep to stand on.
    pub fn tree(&mut self, frame: Frame, size: f64) {
        self.paint("wood");
        self.prism(frame, &circle(0.4 * size, 4), [-1.5, 3.6]);
        self.paint("leaves");
        self.cone(frame, &circle(2.0 * size, 6), [3.5, 3.5 + 5.5 * size]);
    }
}
