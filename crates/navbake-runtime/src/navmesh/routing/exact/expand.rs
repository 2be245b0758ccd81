//! The views that follow from one.

use super::Limits;
use super::borders::crossing_points;
use super::roots::{Onward, Root, Roots};
use super::view::{Cone, Kind, View};
use crate::navmesh::point::{Point, Spot};
use crate::navmesh::terrain::{Hand, Passable, Portal, Terrain};

/// A vertex of more polygons is taken for a corner.
const MOST_AT_A_VERTEX: usize = 16;
/// No link counts for less, in metres, or a round trip by free ones would tie with staying put.
const LEAST_LINK_COST: f32 = 0.01;

pub struct Expansion<'a, P> {
    terrain: Terrain<'a, P>,
    pub views: &'a mut Vec<View>,
    roots: &'a mut Roots,
    goal: Spot,
    pub limits: Limits,
    tolerance: f32,
    /// The view that is being expanded, and the price of its polygon.
    parent: u32,
    price: f32,
}

impl<'a, P: Passable> Expansion<'a, P> {
    pub fn new(
        terrain: Terrain<'a, P>,
        views: &'a mut Vec<View>,
        roots: &'a mut Roots,
        goal: Spot,
        limits: Limits,
    ) -> Self {
        let tolerance = terrain.frame.tolerance();
        Self { terrain, views, roots, goal, limits, tolerance, parent: 0, price: 1.0 }
    }

    /// Adds the views that follow from one.
    #[inline]
    pub fn expand(&mut self, index: u32) {
        let Some(&View { portal: entry, root, kind, .. }) = self.views.get(index as usize) else {
            return;
        };
        if self.roots.is_beaten(&root) {
            return;
        }
        (self.parent, self.price) = (index, self.terrain.price(entry.polygon()));
        // Each corner's root is made when a portal first needs it.
        let mut corners = [None; 2];
        for portal in self.terrain.portals(entry.polygon()) {
            if portal.is_reverse_of(&entry) && !matches!(kind, Kind::Crossing) {
                continue;
            }
            let Kind::Through { cone, turns } = kind else {
                self.look_from_inside(root, Cone::default(), &portal);
                continue;
            };
            let [right, left] = [portal.right, portal.left].map(|end| end - root.point);
            let [mut by_right, mut by_left] = [right, left].map(|end| cone.depths(end));
            if !self.is_plain(&portal) {
                self.look_at_special(root, cone, &portal);
                [by_right, by_left] = [self.least_depths(root, cone, &portal); 2];
            } else if self.is_dead_end(&portal) {
                continue;
            } else if !self.is_edge_on(right, left) {
                self.look_through(root, cone, &portal);
            } else if by_right[0].max(by_left[0]) >= 0.0 && by_right[1].max(by_left[1]) >= 0.0 {
                // Unless a wall gives way to it, the ground beyond is in another view of this root.
                let (nearer, is_open) = portal.end(nearer_hand(right, left));
                if right.cross(left) != 0.0 || self.terrain.may_turn_at(is_open) {
                    self.stand(root, nearer, &portal, Kind::On);
                }
                continue;
            }

            // A corner hides what lies outside the cone.
            let hides = |near: f32, far: f32| (near < 0.0) | ((near == 0.0) & (far < 0.0));
            let mut turn = |corner: &mut Option<_>, hand, hidden| {
                let arrive = || {
                    let (point, is_open) = entry.end(hand);
                    self.arrive(point, self.cost_to(root, point), Onward::Round(hand))
                        .filter(|_| !is_open || self.is_corner(entry.polygon(), point))
                };
                if let Some(corner) = *corner.get_or_insert_with(arrive) {
                    self.look_from_inside(corner, hidden, &portal);
                }
            };
            if turns[0] & hides(by_right[0], by_left[0]) {
                let hidden = Cone { left: cone.right, ..Cone::default() };
                turn(&mut corners[0], Hand::Right, hidden);
            }
            if turns[1] & hides(by_left[1], by_right[1]) {
                let hidden = Cone { right: cone.left, ..Cone::default() };
                turn(&mut corners[1], Hand::Left, hidden);
            }
        }
    }

    /// How far inside each bound of a cone all of a border is, or the start of a link.
    #[inline(never)]
    fn least_depths(&self, root: Root, cone: Cone, portal: &Portal) -> [f32; 2] {
        let link = portal.link().and_then(|link| self.terrain.link_ends(link).ok());
        let ends = link.map_or([portal.right, portal.left], |[from, _]| [from.point; 2]);
        let [a, b] = ends.map(|end| cone.depths(end - root.point));
        [a[0].min(b[0]), a[1].min(b[1])]
    }

    /// Whether going round a vertex meets a wall or another price, so that a way may bend there.
    #[inline(never)]
    fn is_corner(&self, polygon: u32, vertex: Point) -> bool {
        let mut at = polygon;
        for _ in 0..MOST_AT_A_VERTEX {
            let is_next =
                |portal: &Portal| portal.right.same_place(vertex) && self.is_plain(portal);
            match self.terrain.portals(at).find(is_next) {
                Some(portal) if portal.polygon() == polygon => return false,
                Some(portal) => at = portal.polygon(),
                None => break,
            }
        }
        true
    }

    /// Whether a view can go straight on through a portal.
    #[inline(always)]
    fn is_plain(&self, portal: &Portal) -> bool {
        portal.link().is_none() && self.terrain.price(portal.polygon()) == self.price
    }

    #[inline(always)]
    fn is_dead_end(&self, portal: &Portal) -> bool {
        self.terrain.exits(portal.polygon()).len() == 1 && portal.polygon() != self.goal.polygon
    }

    #[inline(always)]
    fn cost_to(&self, root: Root, point: Point) -> f32 {
        root.cost + root.point.distance(point) * self.price
    }

    /// Looks at a portal from a root on the same polygon.
    #[inline]
    fn look_from_inside(&mut self, root: Root, cone: Cone, portal: &Portal) {
        if !self.is_plain(portal) {
            return self.look_at_special(root, cone, portal);
        }
        let (right, left) = (portal.right - root.point, portal.left - root.point);
        if right.cross(left) > 0.0 && !self.is_edge_on(right, left) {
            return self.look_through(root, cone, portal);
        }
        let (nearer, _) = portal.end(nearer_hand(right, left));
        let is_there = right.dot(left) <= 0.0 || nearer.distance(root.point) <= self.tolerance;
        self.stand(root, if is_there { root.point } else { nearer }, portal, Kind::On);
    }

    /// Whether a root is in line with a portal's ends, and so sees nothing through it until it gets
    /// there. Rounding may make either side of such a portal face the root.
    #[inline(always)]
    fn is_edge_on(&self, right: Point, left: Point) -> bool {
        let farther = right.dot(right) + left.dot(left);
        right.cross(left).powi(2) <= self.tolerance * self.tolerance * farther
    }

    /// Adds the view through the part of a portal that is inside a cone.
    #[inline(always)]
    fn look_through(&mut self, root: Root, cone: Cone, portal: &Portal) {
        let (right, left) = (portal.right - root.point, portal.left - root.point);
        let ([right_in, right_far], [left_far, left_in]) = (cone.depths(right), cone.depths(left));
        let misses = |near: f32, far: f32| (near < 0.0) & (far <= 0.0);
        if misses(right_in, left_far) | misses(left_in, right_far) | (right.cross(left) <= 0.0) {
            return;
        }
        let narrow = |end: Point, bound: [f32; 2], depth: f32, hand| {
            let bound = std::hint::select_unpredictable(depth >= 0.0, [end.x, end.z], bound);
            (bound, (depth >= 0.0) & self.terrain.may_turn_at(portal.end(hand).1))
        };
        let (right, turns_right) = narrow(right, cone.right, right_in, Hand::Right);
        let (left, turns_left) = narrow(left, cone.left, left_in, Hand::Left);
        let kind = Kind::Through { cone: Cone { right, left }, turns: [turns_right, turns_left] };
        self.views.push(View { portal: *portal, parent: self.parent, root, kind });
    }

    /// Takes a link that starts inside a cone, or crosses a border at the points that are.
    #[inline(never)]
    fn look_at_special(&mut self, root: Root, cone: Cone, portal: &Portal) {
        let is_seen = |point: Point| cone.depths(point - root.point).iter().all(|&it| it >= 0.0);
        let Some(link) = portal.link() else {
            let prices = [self.price, self.terrain.price(portal.polygon())];
            let (goal, metre) = (self.goal.point, self.terrain.frame.metre());
            return crossing_points(portal, root, goal, prices, metre, |point| {
                if is_seen(point) {
                    self.stand(root, point, portal, Kind::Crossing);
                }
            });
        };
        if let Ok([from, to]) = self.terrain.link_ends(link)
            && let Ok(link) = self.terrain.links.get(link)
            && is_seen(from.point)
            && self.is_in_range(from.point)
        {
            let least = (from.point.distance(to.point) * self.limits.least_price)
                .max(LEAST_LINK_COST * self.terrain.frame.metre());
            let cost = self.cost_to(root, from.point) + link.cost.get().max(least);
            if let Some(root) = self.arrive(to.point, cost, Onward::Into(portal.polygon())) {
                self.views.push(View {
                    portal: *portal,
                    parent: self.parent,
                    root,
                    kind: Kind::On,
                });
            }
        }
    }

    /// Goes to a point of a portal, and adds the view from there.
    fn stand(&mut self, root: Root, point: Point, portal: &Portal, kind: Kind) {
        let root = if point.same_place(root.point) {
            (!self.has_stood_on(portal.polygon(), point)).then_some(root)
        } else {
            self.arrive(point, self.cost_to(root, point), Onward::Into(portal.polygon()))
        };
        if let Some(root) = root {
            self.views.push(View { portal: *portal, parent: self.parent, root, kind });
        }
    }

    /// Whether going round a point has come back to a polygon.
    fn has_stood_on(&self, polygon: u32, point: Point) -> bool {
        let mut index = self.parent;
        while let Some(view) = self.views.get(index as usize) {
            if view.portal.polygon() == polygon {
                return true;
            }
            if !view.root.point.same_place(point) || view.portal.link().is_some() {
                break;
            }
            index = view.parent;
        }
        false
    }

    #[inline(always)]
    fn is_in_range(&self, point: Point) -> bool {
        point.distance_squared(self.goal.point) <= self.limits.radius * self.limits.radius
    }

    /// Makes a root, unless no way within the limits can bend there.
    #[inline]
    fn arrive(&mut self, point: Point, cost: f32, onward: Onward) -> Option<Root> {
        let least = cost + point.distance(self.goal.point) * self.limits.least_price;
        let is_allowed = least < self.limits.cost && self.is_in_range(point);
        is_allowed.then(|| self.roots.arrive(point, cost, onward))?
    }
}

fn nearer_hand(right: Point, left: Point) -> Hand {
    if right.dot(right) < left.dot(left) { Hand::Right } else { Hand::Left }
}
