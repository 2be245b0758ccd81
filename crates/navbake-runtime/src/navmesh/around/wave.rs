//! The shortest walks from some spots to everywhere, nearest first.
//!
//! This is the continuous Dijkstra search of Mitchell, Mount and Papadimitriou, on flat polygons. A
//! *view* is what a *root* sees of one polygon. The starts are roots, and so are the ends of links,
//! and each wall's corner that hides ground from another root.
//!
//! A way over a hill may be the shortest from above and still longer than one round it. So a walk is
//! dropped only for one that is shorter both from above and in 3D.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cone::{Cone, cross};
use super::view::{View, Walk};
use crate::QueryError;
use crate::error::Result;
use crate::navmesh::moving::walls_at;
use crate::navmesh::point::{Point, Spot};
use crate::navmesh::scratch::IndexMap;
use crate::navmesh::terrain::{Hand, Passable, Terrain};

/// Bounds a wave through a damaged blob. Real ones make a few dozen views for each polygon.
const MAX_VIEWS_A_POLYGON: usize = 512;
/// So many comparisons count as a view, since damage may pile all the views on a few polygons.
const COMPARISONS_A_VIEW: usize = 32;

#[derive(Debug, Clone, Default)]
pub struct Wave {
    /// No walk is followed that is longer, seen from above. It may be lowered at any time.
    pub limit: f32,
    /// Each with the view of the same polygon that was kept before it.
    views: Vec<(View, Option<u32>)>,
    /// The bits of an estimate, which order it since it is not negative, and a view.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    /// The shortest walk so far to each corner.
    corners: IndexMap<(u32, u32, u32), Walk>,
    /// The polygons that it has got to, in that order, and the last view of each.
    polygons: Vec<u32>,
    last_views: IndexMap<u32, u32>,
    /// The first view that is not in the queue yet.
    fresh: usize,
    comparisons: usize,
}

fn key(Point { x, y, z }: Point) -> (u32, u32, u32) {
    (x.to_bits(), z.to_bits(), y.to_bits())
}

impl Wave {
    /// Forgets the last wave. This one has no start yet.
    pub fn reset(&mut self, limit: f32) {
        self.views.clear();
        self.queue.clear();
        self.corners.clear();
        self.polygons.clear();
        self.last_views.clear();
        (self.limit, self.fresh, self.comparisons) = (limit, 0, 0);
    }

    pub fn start_at(&mut self, spot: Spot) {
        self.add(View::from_inside(spot, Walk::default(), Cone::default()));
    }

    fn add(&mut self, view: View) {
        self.views.push((view, None));
    }

    /// Takes in one more view, unless the limit leaves none.
    ///
    /// `ahead` is the least that is left to walk from a window, to all that the caller will ask about.
    pub fn advance(
        &mut self,
        terrain: Terrain<impl Passable>,
        ahead: impl Fn([Point; 2]) -> f32,
    ) -> Result<Option<View>> {
        if self.views.len().max(self.comparisons / COMPARISONS_A_VIEW)
            > MAX_VIEWS_A_POLYGON.saturating_mul(terrain.polygon_count() as usize + 64)
            || self.polygons.len() > terrain.policy().search_budget as usize
        {
            return Err(QueryError::OutOfBudget);
        }
        for (index, (view, _)) in self.views.iter().enumerate().skip(self.fresh) {
            let least = view.on_to(view.threshold()).level + ahead(view.window);
            if least <= self.limit {
                self.queue.push(Reverse((least.to_bits(), index as u32)));
            }
        }
        self.fresh = self.views.len();
        while let Some(Reverse((least, index))) = self.queue.pop()
            && f32::from_bits(least) <= self.limit
        {
            if let Some(view) = self.keep(terrain, index) {
                self.look_on(terrain, view);
                return Ok(Some(view));
            }
        }
        Ok(None)
    }

    pub fn polygons(&self) -> &[u32] {
        &self.polygons
    }

    pub fn views_of(&self, polygon: u32) -> impl Iterator<Item = &View> {
        let entry = |index: u32| self.views.get(index as usize);
        let last = self.last_views.get(&polygon).and_then(|&index| entry(index));
        std::iter::successors(last, move |it| entry(it.1?)).map(|(view, _)| view)
    }

    /// The shortest walk to a spot, if that is within the limit.
    pub fn walk_to(&self, terrain: Terrain<impl Passable>, to: Spot) -> Option<Walk> {
        let slack = slack(terrain);
        let walks = self.views_of(to.polygon).filter_map(|view| view.walk_to(to.point, slack));
        walks.reduce(Walk::shorter).filter(|it| it.level <= self.limit)
    }

    /// Adds a view to its polygon's, unless it adds nothing.
    fn keep(&mut self, terrain: Terrain<impl Passable>, index: u32) -> Option<View> {
        let (view, _) = *self.views.get(index as usize)?;
        let slack = slack(terrain);
        let mut comparisons = 0;
        let is_beaten = (self.views_of(view.polygon).inspect(|_| comparisons += 1))
            .any(|known| known.beats(&view, slack));
        self.comparisons = self.comparisons.saturating_add(comparisons);
        if is_beaten {
            return None;
        }
        let previous = self.last_views.insert(view.polygon, index);
        self.polygons.extend(previous.is_none().then_some(view.polygon));
        self.views.get_mut(index as usize)?.1 = previous;
        Some(view)
    }

    /// Adds the views that follow from one.
    fn look_on(&mut self, terrain: Terrain<impl Passable>, view: View) {
        let (root, slack) = (view.root, slack(terrain));
        for portal in terrain.portals(view.polygon) {
            let polygon = portal.polygon();
            if let Some(link) = portal.link() {
                if let Ok([from, to]) = terrain.link_ends(link)
                    && let Ok(link) = terrain.links.get(link)
                    && let Some(walked) = view.walk_to(from.point, slack)
                {
                    let walked = walked.and(link.cost.get().max(0.0));
                    self.add(View::from_inside(to, walked, Cone::default()));
                }
                continue;
            }
            if view.is_from_inside() && portal.touches(root, slack) {
                self.add(View { polygon, ..view });
            } else if let Some((cone, window)) =
                view.cone.through(root, [portal.right, portal.left])
            {
                self.add(View { polygon, cone, window, ..view });
            }
            for (end, is_open) in [Hand::Right, Hand::Left].map(|hand| portal.end(hand)) {
                if (!is_open || !terrain.is_open()) && !end.same_place(root) {
                    self.turn_at(terrain, view, end, slack);
                }
            }
        }
    }

    /// Makes a root of a vertex, if it is a corner that no walk has got to as soon.
    fn turn_at(&mut self, terrain: Terrain<impl Passable>, view: View, point: Point, slack: f32) {
        let is_soonest = |&walk: &Walk| {
            walk.level <= self.limit
                && self.corners.get(&key(point)).is_none_or(|it| !it.beats(walk))
        };
        if let Some(walked) = view.walk_to(point, slack).filter(is_soonest)
            && let Some(walls @ [before, after]) = walls_at(terrain, view.polygon, point)
            && cross(before.to(point), point.to(after)) <= 0.0
        {
            let known = self.corners.entry(key(point)).or_insert(walked);
            *known = known.shorter(walked);
            // Of a corner that is all but in view, only rounding knows what it hides.
            let hidden = match view.walk_to(point, 0.0) {
                Some(_) => Cone::behind(view.root, point, walls, slack),
                None => Some(Cone::default()),
            };
            if let Some(cone) = hidden {
                self.add(View::from_inside(Spot { polygon: view.polygon, point }, walked, cone));
            }
        }
    }
}

/// How far rounding may move a point out of a view.
pub fn slack(terrain: Terrain<impl Passable>) -> f32 {
    2.0 * terrain.frame.tolerance()
}
