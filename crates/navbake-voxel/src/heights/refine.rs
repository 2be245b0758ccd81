//! Fits triangles to smooth ground by greedy insertion, after Garland and Heckbert.

use glam::{DVec2, DVec3, Vec3Swizzles};
use spade::handles::{FixedFaceHandle, InnerTag};
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::samples::Sample;
use super::{Piece, has_area};
use crate::plane;
use crate::rules::Rules;

/// The share of the allowed error that a side may use. With all of it, the samples just inside
/// would fail, and each would make a sliver.
const SIDE_SHARE: f64 = 0.9;

struct Vertex(DVec3);

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.0.x, self.0.z)
    }
}

/// The samples in a triangle, and the one that is farthest off if any is too far.
#[derive(Default)]
struct Face {
    samples: Vec<u32>,
    worst: Option<(f32, u32)>,
}

/// A triangle, ready to give many heights.
struct Ramp {
    origin: DVec3,
    /// How the weight of each other corner grows from the origin, and how much higher each is.
    weights: [DVec2; 2],
    rises: DVec2,
}

impl Ramp {
    fn new([origin, b, c]: [DVec3; 3]) -> Self {
        let [b, c] = [b - origin, c - origin];
        let area = b.xz().perp_dot(c.xz());
        Self {
            origin,
            weights: [-c.xz().perp() / area, b.xz().perp() / area],
            rises: DVec2::new(b.y, c.y),
        }
    }

    /// The height at a place, if that is on it.
    #[inline]
    fn height(&self, place: DVec2) -> Option<f64> {
        let weights = DVec2::from(self.weights.map(|it| it.dot(place - self.origin.xz())));
        let is_on = (weights.min_element() >= -1e-9) & (weights.element_sum() <= 1.0 + 1e-9);
        is_on.then(|| self.origin.y + weights.dot(self.rises))
    }
}

struct Refiner<'a> {
    mesh: DelaunayTriangulation<Vertex, (), (), Face>,
    samples: &'a [Sample],
    rules: &'a Rules,
}

/// Adds triangles that cover a piece and fit all its samples.
pub fn refine(piece: &Piece, rules: &Rules, triangles: &mut Vec<[DVec3; 3]>) {
    let mut rim = piece.corners.clone();
    for (ends, samples) in plane::sides(&piece.corners).zip(&piece.sides) {
        refine_side(ends, samples, rules, &mut rim);
    }
    let mut refiner = Refiner { mesh: Triangulation::new(), samples: &piece.inside, rules };
    for vertex in rim {
        refiner.insert(vertex);
    }
    let faces: Vec<_> = refiner.mesh.fixed_inner_faces().collect();
    refiner.deal(&faces, (0..piece.inside.len() as u32).collect());

    let worst = |refiner: &Refiner<'_>| {
        let worst = refiner.mesh.inner_faces().filter_map(|face| face.data().worst);
        worst.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
    };
    while let Some((_, sample)) = worst(&refiner) {
        // The triangles that an insertion changes are just those that touch the new vertex.
        let vertex = refiner.insert(piece.inside[sample as usize].point);
        let around = refiner.mesh.vertex(vertex).out_edges();
        let faces: Vec<_> = around.filter_map(|edge| edge.face().fix().as_inner()).collect();
        let mut loose = Vec::new();
        for &face in &faces {
            loose.append(&mut std::mem::take(refiner.mesh.face_data_mut(face)).samples);
        }
        loose.retain(|&other| other != sample);
        refiner.deal(&faces, loose);
    }
    let faces = refiner.mesh.fixed_inner_faces().map(|face| refiner.corners(face));
    triangles.extend(faces.filter(|&triangle| has_area(triangle)));
}

/// Adds the samples that a side needs between two of its points, as Douglas and Peucker do.
fn refine_side([a, b]: [DVec3; 2], samples: &[Sample], rules: &Rules, rim: &mut Vec<DVec3>) {
    let along = (b - a).xz() / (b - a).xz().length_squared();
    let misfit = |sample: &Sample| {
        let y = a.y + (b.y - a.y) * (sample.point - a).xz().dot(along);
        let is_end = [a, b].iter().any(|end| end.xz().distance_squared(sample.point.xz()) < 1e-6);
        let misfit = (y - sample.point.y).abs() / sample.allowed_error(rules);
        if is_end { 0.0 } else { misfit as f32 }
    };
    let worst = samples.iter().map(misfit).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((at, _)) = worst.filter(|&(_, misfit)| misfit > SIDE_SHARE as f32) {
        let point = samples[at].point;
        rim.push(point);
        refine_side([a, point], &samples[..at], rules, rim);
        refine_side([point, b], &samples[at + 1..], rules, rim);
    }
}

impl Refiner<'_> {
    fn insert(&mut self, point: DVec3) -> spade::handles::FixedVertexHandle {
        // Spade refuses a coordinate that is tiny but not zero.
        let point = DVec3::select(point.abs().cmplt(DVec3::splat(1e-30)), DVec3::ZERO, point);
        self.mesh.insert(Vertex(point)).expect("a tile's places are finite")
    }

    fn corners(&self, face: FixedFaceHandle<InnerTag>) -> [DVec3; 3] {
        self.mesh.face(face).vertices().map(|vertex| vertex.data().0)
    }

    /// Gives each sample to the face that it lies in.
    fn deal(&mut self, faces: &[FixedFaceHandle<InnerTag>], samples: Vec<u32>) {
        let room = 2 * samples.len() / faces.len().max(1);
        let empty = || Face { samples: Vec::with_capacity(room), worst: None };
        let mut faces: Vec<_> = (faces.iter().map(|&face| (face, self.corners(face))))
            .filter(|&(_, corners)| has_area(corners))
            .map(|(face, corners)| (face, Ramp::new(corners), empty()))
            .collect();
        let mut last = 0;
        for index in samples {
            let sample = &self.samples[index as usize];
            // Samples come row by row, so most lie in the same face as the one before.
            let height = |face: usize| Some((face, faces.get(face)?.1.height(sample.point.xz())?));
            let found =
                height(last).or_else(|| (last + 1..faces.len()).chain(0..last).find_map(height));
            let Some((face, y)) = found else { continue };
            let misfit = ((y - sample.point.y).abs() / sample.allowed_error(self.rules)) as f32;
            let data = &mut faces[face].2;
            data.samples.push(index);
            if misfit > data.worst.map_or(1.0, |worst| worst.0) {
                data.worst = Some((misfit, index));
            }
            last = face;
        }
        for (face, _, data) in faces {
            *self.mesh.face_data_mut(face) = data;
        }
    }
}
