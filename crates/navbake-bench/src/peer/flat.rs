//! A 2D map's polygons as one Detour tile.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use navbake_runtime::Navmesh;
use recastnavigation_sys::dtNavMeshCreateParams;

use super::TileSet;
use super::tile_set::empty_params;
use crate::Result;

const NONE: u16 = u16::MAX;

impl TileSet {
    /// The polygons of a 2D navmesh. Those of over six sides are cut, since Detour holds no more.
    pub fn of_flat(mesh: &Navmesh) -> Result<Self> {
        let [min, max] = mesh.bounds().map(Vec3::from);
        // A power of two, so that whole coordinates stay exact.
        let unit = ((max - min).max_element() / 60_000.0).log2().ceil().exp2();
        let (mut vertices, mut indices) = (Vec::new(), HashMap::new());
        let mut index = |position: [f32; 3]| {
            let vertex = ((Vec3::from(position) - min) / unit).round().as_u16vec3().to_array();
            *indices.entry(vertex).or_insert_with(|| {
                vertices.push(vertex);
                (vertices.len() - 1) as u16
            })
        };

        let (mut rings, mut walls) = (Vec::new(), HashSet::new());
        for polygon in mesh.polygons() {
            let mut ring = Vec::new();
            for side in mesh.sides(polygon)? {
                ring.push(index(side.start));
                walls
                    .extend(side.neighbour.is_none().then(|| [index(side.end), index(side.start)]));
            }
            // Detour's polygons run the other way round.
            ring.reverse();
            while ring.len() > 6 {
                rings.push(ring[..6].to_vec());
                ring.drain(1..5);
                ring.rotate_left(1);
            }
            rings.push(ring);
        }
        if vertices.len().max(rings.len() * 2) >= NONE.into() {
            return Err("the map is too large for one Detour tile".into());
        }

        let sides = |ring: &[u16]| {
            (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]).collect::<Vec<_>>()
        };
        let owners: HashMap<[u16; 2], u16> = rings
            .iter()
            .zip(0..)
            .flat_map(|(ring, owner)| sides(ring).into_iter().map(move |side| (side, owner)))
            .collect();
        let mut polygons = vec![[NONE; 12]; rings.len()];
        for (record, ring) in polygons.iter_mut().zip(&rings) {
            for (at, [start, end]) in sides(ring).into_iter().enumerate() {
                let beyond = owners.get(&[end, start]).filter(|_| !walls.contains(&[start, end]));
                (record[at], record[6 + at]) = (start, beyond.copied().unwrap_or(NONE));
            }
        }

        let (flags, areas) = (vec![1; rings.len()], vec![0; rings.len()]);
        let params = dtNavMeshCreateParams {
            verts: vertices.as_ptr().cast(),
            vertCount: vertices.len() as i32,
            polys: polygons.as_ptr().cast(),
            polyFlags: flags.as_ptr(),
            polyAreas: areas.as_ptr(),
            polyCount: rings.len() as i32,
            bmin: min.into(),
            bmax: (max + Vec3::Y).into(),
            walkableHeight: 2.0,
            walkableClimb: 0.9,
            cs: unit,
            ch: unit,
            ..empty_params()
        };
        let tile_side = (max - min).max_element() + 1.0;
        let mut set = Self { origin: min.into(), tile_side, tiles: Vec::new(), counts: Vec::new() };
        // SAFETY: each array is alive, and as long as its count says.
        unsafe { set.add(params) }?;
        Ok(set)
    }
}
