//! The locating grid: square cells that list the polygons they touch.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use navbake_runtime::format::{Candidate, Cell};
use rayon::prelude::*;

use super::Frame;
use crate::mesh::{Polygon, bounds, clip};

/// A cell's side over that of a square as large as the mean polygon.
const CELL_SIZE: f64 = 1.3;
/// A sparse level gets cells up to this many times as wide, and past that they wrap round.
const MOST_GROWTH: f64 = 3.0;

pub struct Cells {
    pub cells_per_unit: f32,
    pub counts: UVec2,
    pub wrap: UVec2,
    pub height_unit: f32,
    pub cells: Vec<Cell>,
    pub candidates: Vec<Candidate>,
}

/// A polygon's part in one cell.
struct Touch {
    cell: u32,
    polygon: u32,
    mask: u16,
    /// The sixteenths that its walls touch.
    walls: u16,
    heights: [f64; 2],
}

impl Cells {
    pub fn new(polygons: &[&Polygon], frame: &Frame) -> Self {
        let [min, max] = frame.bounds;
        let extent = (max - min).as_dvec3();
        let count = polygons.len() as f64;
        let wanted = CELL_SIZE
            * (polygons.iter().map(|polygon| polygon.footprint()).sum::<f64>() / count).sqrt();
        let size = (extent.x * extent.z / count).sqrt().clamp(wanted, MOST_GROWTH * wanted);
        // The second bound keeps a cell's coordinates exact in an `f32`.
        let cells_per_unit = (1.0 / size.max(extent.xz().max_element() / 1e6)) as f32;

        let mut counts = ((max - min).xz() * cells_per_unit).as_uvec2() + 1;
        let mut wrap = UVec2::MAX;
        while counts.as_dvec2().element_product() > 2.0 * count + 64.0 {
            let axis = counts.max_position();
            counts[axis] = counts[axis].next_power_of_two() / 2;
            wrap[axis] = counts[axis] - 1;
        }
        let height_unit = (extent.y / f64::from(u16::MAX - 1)) as f32;
        let mut cells = Self {
            cells_per_unit,
            counts,
            wrap,
            height_unit,
            cells: Vec::new(),
            candidates: Vec::new(),
        };
        cells.fill(polygons, frame);
        cells
    }

    fn fill(&mut self, polygons: &[&Polygon], frame: &Frame) {
        let mut touches: Vec<Touch> = (polygons.par_iter().enumerate())
            .flat_map_iter(|(index, polygon)| self.touches(polygon, index as u32, frame))
            .collect();
        // The polygon that covers most of a cell is tried first.
        touches.par_sort_by_key(|touch| (touch.cell, touch.mask.count_zeros()));
        let filled: Vec<(&[Touch], Cell)> = touches
            .par_chunk_by(|a, b| a.cell == b.cell)
            .map(|run| (run, self.cell(run, polygons)))
            .collect();

        let mut filled = filled.into_iter().peekable();
        let mut first = 0;
        for index in 0..=self.counts.element_product() {
            let (run, cell) = filled.next_if(|(run, _)| run[0].cell == index).unwrap_or_default();
            self.cells.push(Cell { first_candidate: (first as u32).into(), ..cell });
            first += run.len();
        }
        self.candidates = (touches.iter())
            .map(|touch| Candidate { polygon: touch.polygon.into(), mask: touch.mask.into() })
            .collect();
    }

    fn touches(&self, polygon: &Polygon, index: u32, frame: &Frame) -> Vec<Touch> {
        let scale = f64::from(self.cells_per_unit);
        let to_cells = |position| {
            (frame.local(position) - frame.bounds[0]).as_dvec3() * DVec3::new(scale, 1.0, scale)
        };
        let ring: Vec<DVec3> = polygon.positions().map(to_cells).collect();
        let triangles: Vec<[DVec3; 3]> =
            polygon.triangles().map(|corners| corners.map(to_cells)).collect();
        let mut part = Vec::new();
        let mut bounds_in = |outline: &[DVec3], min: DVec2, max: DVec2| {
            let [low, high] = bounds(outline.iter().copied());
            if low.xz().cmpgt(max).any() || high.xz().cmplt(min).any() {
                return bounds([]);
            }
            part.clear();
            part.extend(outline);
            clip(
                &mut part,
                [DVec3::new(min.x, f64::MIN, min.y), DVec3::new(max.x, f64::MAX, max.y)],
            );
            bounds(part.iter().copied())
        };

        let walls: Vec<[DVec3; 2]> = (polygon.sides().filter(|(start, _)| start.beyond.is_none()))
            .map(|(start, end)| [start.position, end].map(to_cells))
            .collect();

        let [min, max] = bounds(ring.iter().copied());
        let mut touches = Vec::new();
        for z in min.z as u32..=max.z as u32 {
            let row = Row::new(&ring, z);
            let wall_rows: Vec<Row> = walls.iter().map(|wall| Row::new(wall, z)).collect();
            for x in row.cells() {
                let corner = UVec2::new(x, z);
                let (from, to) = (corner.as_dvec2(), corner.as_dvec2() + 1.0);
                let heights = (triangles.iter().map(|triangle| bounds_in(triangle, from, to)))
                    .fold([f64::MAX, f64::MIN], |[low, high], [min, max]| {
                        [low.min(min.y), high.max(max.y)]
                    });
                let wrapped = (corner & self.wrap).min(self.counts - 1);
                let cell = wrapped.y * self.counts.x + wrapped.x;
                let walls = wall_rows.iter().fold(0, |mask, wall| mask | wall.mask(x));
                touches.push(Touch { cell, polygon: index, mask: row.mask(x), walls, heights });
            }
        }
        touches
    }

    fn cell(&self, touches: &[Touch], polygons: &[&Polygon]) -> Cell {
        let [low, high] = self.heights(touches, polygons).map(u16::into);
        let [ground, walls] = touches
            .iter()
            .fold([0; 2], |[ground, walls], touch| [ground | touch.mask, walls | touch.walls]);
        // A cell that wraps stands for several places, and only some of them are ground.
        let solid = if self.wrap == UVec2::MAX { ground & !walls } else { 0 };
        Cell { low, high, solid: solid.into(), ..Cell::default() }
    }

    /// The range of a cell's heights, turned inside out if it has more than one floor.
    fn heights(&self, touches: &[Touch], polygons: &[&Polygon]) -> [u16; 2] {
        if self.height_unit == 0.0 {
            return [0, 0];
        }
        let stacked = touches.iter().enumerate().any(|(index, a)| {
            let polygon = |touch: &Touch| polygons[touch.polygon as usize];
            touches[..index].iter().any(|b| a.mask & b.mask != 0 && overlap(polygon(a), polygon(b)))
        });
        if stacked {
            return [1, 0];
        }
        let low = touches.iter().map(|touch| touch.heights[0]).fold(f64::MAX, f64::min);
        let high = touches.iter().map(|touch| touch.heights[1]).fold(f64::MIN, f64::max);
        let unit = f64::from(self.height_unit);
        [(low / unit).floor() as u16, (high / unit).ceil() as u16]
    }
}

/// The sixteenths that a convex outline touches in each of the four strips of a row of cells.
struct Row([RangeInclusive<u32>; 4]);

impl Row {
    /// The outline is in cells.
    fn new(outline: &[DVec3], z: u32) -> Self {
        Self([0.0, 0.25, 0.5, 0.75].map(|strip| {
            let (from, to) = (f64::from(z) + strip, f64::from(z) + strip + 0.25);
            let (mut min, mut max) = (f64::MAX, f64::MIN);
            for (a, b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                if a.z.min(b.z) <= to && a.z.max(b.z) >= from {
                    let x_at = |z: f64| a.x + (b.x - a.x) * (z.clamp(from, to) - a.z) / (b.z - a.z);
                    let [start, end] = if a.z == b.z { [a.x, b.x] } else { [x_at(a.z), x_at(b.z)] };
                    (min, max) = (min.min(start).min(end), max.max(start).max(end));
                }
            }
            (min * 4.0) as u32..=(max * 4.0) as u32
        }))
    }

    fn cells(&self) -> RangeInclusive<u32> {
        let first = self.0.iter().map(|strip| strip.start() / 4).min();
        first.unwrap_or_default()
            ..=self.0.iter().map(|strip| strip.end() / 4).max().unwrap_or_default()
    }

    fn mask(&self, cell: u32) -> u16 {
        (0..16)
            .filter(|&bit| self.0[bit as usize / 4].contains(&(4 * cell + bit % 4)))
            .map(|bit| 1 << bit)
            .sum()
    }
}

/// Whether one polygon lies over some of another, beyond touching.
fn overlap(a: &Polygon, b: &Polygon) -> bool {
    let separates = |a: &Polygon, b: &Polygon| {
        a.sides().any(|(start, end)| {
            let side = (end - start.position).xz();
            let inward = |point: DVec3| side.perp_dot((point - start.position).xz());
            b.positions().all(|point| inward(point) <= 1e-6 * side.length_squared())
        })
    };
    !separates(a, b) && !separates(b, a)
}
