//! 3D models of a blob, to lay over the level in an editor.

mod glb;
mod obj;

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use navbake_runtime::{Blob, Navmesh, RouteGraph};

use crate::Result;
use crate::colour::Colour;
use crate::ground::Ground;
use crate::network::Network;
use crate::space::Space;

/// The kinds of model file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelFormat {
    /// Wavefront OBJ.
    Obj,
    /// Binary glTF.
    Glb,
}

/// Writes the ground as triangles that face up, with an object and a material for each area, and
/// the links as lines, with the same for each kind. A route graph's edges are lines too.
///
/// Positions are in the level's own axes and units.
pub fn export(blob: &Blob<'_>, format: ModelFormat) -> Result<Vec<u8>> {
    let mut model = if blob.is_route_graph() {
        Model::of_route_graph(&blob.route_graph()?)?
    } else {
        Model::of_navmesh(blob.navmesh()?)?
    };
    model.parts.retain(|part| !part.indices.is_empty());
    match format {
        ModelFormat::Obj => Ok(obj::write(&model).into_bytes()),
        ModelFormat::Glb => glb::write(&model),
    }
}

struct Model<'a> {
    space: Space,
    parts: Vec<Part<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Primitive {
    Lines = 2,
    Triangles = 3,
}

/// One area, or one kind of link.
struct Part<'a> {
    name: &'a str,
    colour: Colour,
    primitive: Primitive,
    vertices: Vec<DVec3>,
    indices: Vec<u32>,
    seen: HashMap<[u64; 3], u32>,
}

impl<'a> Model<'a> {
    fn of_navmesh(mesh: Navmesh<'a>) -> Result<Self> {
        let (space, mesh) = Space::of(mesh);
        let areas = mesh.area_names().enumerate();
        let mut parts: Vec<Part<'_>> = areas
            .map(|(index, name)| Part::new(name, Colour::fill(index), Primitive::Triangles))
            .collect();
        for face in &Ground::new(mesh)?.faces {
            let part = &mut parts[mesh.area_of(face.polygon)?.id.0 as usize];
            // In a model, the front of a face is the side from which it runs anticlockwise.
            face.triangles
                .iter()
                .for_each(|&[a, b, c]| part.add([a, c, b].map(|corner| space.level(corner))));
        }
        let links = mesh.links().map(|link| {
            (link.kind, [link.from, link.to].map(|end| space.level(space.point(end.position))))
        });
        parts.extend(lines_by_kind(links));
        Ok(Self { space, parts })
    }

    fn of_route_graph(graph: &RouteGraph<'a>) -> Result<Self> {
        let network = Network::new(graph)?;
        let space = network.space;
        let legs = network
            .legs
            .iter()
            .map(|leg| (leg.kind, [leg.from, leg.to].map(|node| space.level(network.point(node)))));
        Ok(Self { space, parts: lines_by_kind(legs).collect() })
    }
}

fn lines_by_kind<'a>(
    lines: impl Iterator<Item = (&'a str, [DVec3; 2])>,
) -> impl Iterator<Item = Part<'a>> {
    let mut kinds: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    lines.for_each(|(kind, ends)| kinds.entry(kind).or_default().push(ends));
    kinds.into_iter().enumerate().map(|(index, (kind, lines))| {
        let mut part = Part::new(kind, Colour::line(index), Primitive::Lines);
        lines.into_iter().for_each(|ends| part.add(ends));
        part
    })
}

impl<'a> Part<'a> {
    fn new(name: &'a str, colour: Colour, primitive: Primitive) -> Self {
        let (vertices, indices, seen) = Default::default();
        Self { name, colour, primitive, vertices, indices, seen }
    }

    fn add<const N: usize>(&mut self, corners: [DVec3; N]) {
        for corner in corners {
            let index = self.seen.entry(corner.to_array().map(f64::to_bits)).or_insert_with(|| {
                self.vertices.push(corner);
                self.vertices.len() as u32 - 1
            });
            self.indices.push(*index);
        }
    }

    /// An area and a kind of link may share a name, and are still two objects.
    fn object_name(&self) -> String {
        match self.primitive {
            Primitive::Triangles => format!("area:{}", self.name),
            Primitive::Lines => format!("link:{}", self.name),
        }
    }
}
