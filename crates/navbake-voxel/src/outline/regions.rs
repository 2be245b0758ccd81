//! Groups the kept nodes into regions: joined ground of one area that nowhere lies over itself.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};
use navbake_core::patch::Area;

use crate::lattice::TILE;
use crate::surface::{Eroded, Geometry, NONE, Node, Surface, WAYS};

/// The regions of a tile, without its border.
pub struct Regions {
    of_node: Vec<u32>,
    pub areas: Vec<Area>,
}

impl Regions {
    pub fn new(geometry: &Geometry<'_>, eroded: &Eroded) -> Self {
        let surface = &eroded.surface;
        let is_free = |(node, index): (&Node, u32)| {
            let column = node.column();
            eroded.is_kept(index) && column.min_element() >= 0 && column.max_element() <= TILE
        };
        let mut flood = Flood {
            is_free: surface.nodes.iter().zip(0..).map(is_free).collect(),
            storey: geometry.tile.rules.height / 2.0,
            geometry,
            eroded,
            of_node: vec![NONE; surface.nodes.len()],
            occupants: vec![NONE; surface.columns.count()],
            taken: Vec::with_capacity(surface.nodes.len()),
        };
        let mut areas = Vec::new();
        // A column's nodes run from the lowest up, so the ground mostly starts first.
        for seed in 0..surface.nodes.len() as u32 {
            if flood.is_free[seed as usize] {
                if !flood.grow_freely(seed, areas.len() as u32) {
                    flood.grow(seed, areas.len() as u32);
                }
                areas.push(flood.area(seed));
            }
        }
        Self { of_node: flood.of_node, areas }
    }

    /// A node's region, if it is kept and lies in the tile.
    #[inline]
    pub fn of(&self, node: u32) -> Option<u32> {
        self.of_node.get(node as usize).copied().filter(|&region| region != NONE)
    }

    /// A region's node that is nearest to a place. It looks at them all.
    pub fn nearest(&self, surface: &Surface, region: u32, place: DVec2) -> u32 {
        let nodes = (0..self.of_node.len() as u32).filter(|&node| self.of(node) == Some(region));
        let distance = |&node: &u32| surface.node(node).place().distance_squared(place);
        nodes.min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("a region has a node")
    }
}

struct Flood<'a> {
    geometry: &'a Geometry<'a>,
    eroded: &'a Eroded,
    /// Nodes nearer than this in height are on one floor.
    storey: f64,
    /// Whether each node is kept, lies in the tile, and neither has a region nor waits for one.
    is_free: Vec<bool>,
    of_node: Vec<u32>,
    /// The node that the growing region has in each column.
    occupants: Vec<u32>,
    /// Its nodes.
    taken: Vec<u32>,
}

impl Flood<'_> {
    #[inline]
    fn area(&self, node: u32) -> Area {
        let label = self.geometry.facet(self.eroded.surface.node(node).facet).label;
        label.filter(|label| label.walkable).map_or(Area::Plain, |label| Area::Spec(label.spec))
    }

    #[inline]
    fn slot(&self, column: IVec2) -> usize {
        self.eroded.surface.columns.index(column).expect("the tile has a border")
    }

    /// Takes all the ground that joins a seed, unless some of it lies over the rest. Most does not,
    /// and this is far quicker than [`Self::grow`].
    fn grow_freely(&mut self, seed: u32, region: u32) -> bool {
        let (surface, area) = (&self.eroded.surface, self.area(seed));
        // Where a node has all its links, its neighbours answer for it.
        let (mut pending, mut rim, mut is_stacked) = (vec![seed], Vec::new(), false);
        (self.is_free[seed as usize], self.of_node[seed as usize]) = (false, region);
        while let Some(node) = pending.pop() {
            let here = surface.node(node);
            let slot = self.slot(here.column());
            is_stacked |= std::mem::replace(&mut self.occupants[slot], node) != NONE;
            self.taken.push(node);
            if is_stacked {
                break;
            }
            for next in [here.links[1], here.links[3], here.links[2], here.links[0]] {
                if self.takes(here, next, area) {
                    (self.is_free[next as usize], self.of_node[next as usize]) = (false, region);
                    pending.push(next);
                } else if self.of_node.get(next as usize) != Some(&region) {
                    rim.push((node, slot));
                }
            }
        }
        let is_flat = !is_stacked && rim.iter().all(|&(node, slot)| self.fits(node, slot));
        if !is_flat {
            for &node in self.taken.iter().chain(&pending) {
                (self.is_free[node as usize], self.of_node[node as usize]) = (true, NONE);
            }
        }
        self.vacate();
        is_flat
    }

    /// Whether a region may spread to a node from the one before it.
    #[inline]
    fn takes(&self, before: &Node, node: u32, area: Area) -> bool {
        self.is_free.get(node as usize) == Some(&true)
            && (self.eroded.surface.node(node).facet == before.facet || self.area(node) == area)
    }

    /// Makes ready for the next region.
    fn vacate(&mut self) {
        if self.taken.len() > self.occupants.len() / 16 {
            self.taken.clear();
            self.occupants.fill(NONE);
        }
        while let Some(node) = self.taken.pop() {
            let slot = self.slot(self.eroded.surface.node(node).column());
            self.occupants[slot] = NONE;
        }
    }

    /// Takes lower ground first. A floor then gets all that lies under a ramp, and the ramp is cut
    /// straight across where it starts to pass over that floor.
    fn grow(&mut self, seed: u32, region: u32) {
        let (surface, area) = (&self.eroded.surface, self.area(seed));
        let (base, per_band) = (surface.node(seed).y, self.storey.recip());
        let band = |node: u32| ((surface.node(node).y - base) * per_band + 1e6 + 0.371) as i64;
        let mut bands = BTreeMap::from([(band(seed), vec![seed])]);
        self.is_free[seed as usize] = false;
        while let Some((current, mut pending)) = bands.pop_first() {
            while let Some(node) = pending.pop() {
                let here = surface.node(node);
                let slot = self.slot(here.column());
                if self.occupants[slot] != NONE || !self.fits(node, slot) {
                    self.is_free[node as usize] = true;
                    continue;
                }
                (self.of_node[node as usize], self.occupants[slot]) = (region, node);
                self.taken.push(node);
                // Along the row comes last, so that it is taken first and memory is read in order.
                for next in [here.links[1], here.links[3], here.links[2], here.links[0]] {
                    if self.takes(here, next, area) {
                        self.is_free[next as usize] = false;
                        match band(next) {
                            same if same == current => pending.push(next),
                            other => bands.entry(other).or_default().push(next),
                        }
                    }
                }
            }
        }
        self.vacate();
    }

    /// Whether all that the region has around a node's column is the node's own floor.
    #[inline]
    fn fits(&self, node: u32, slot: usize) -> bool {
        let (eroded, here) = (self.eroded, self.eroded.surface.node(node));
        let width = eroded.surface.columns.width as isize;
        let occupant = |offset: IVec2| {
            self.occupants[slot.wrapping_add_signed(offset.y as isize * width + offset.x as isize)]
        };
        let fits_way = |way: usize| {
            let [next, diagonal] = [occupant(WAYS[way]), occupant(WAYS[way] + WAYS[(way + 1) % 4])];
            let is_near = || (eroded.surface.node(diagonal).y - here.y).abs() < self.storey;
            let has_same_ways = || {
                [eroded.next(node, way), eroded.next(node, way + 1)]
                    == [eroded.next(diagonal, way + 3), eroded.next(diagonal, way + 2)]
            };
            (next == NONE || next == here.links[way])
                && (diagonal == NONE || is_near() || has_same_ways())
        };
        (0..4).all(fits_way)
    }
}
