//! The next corner toward a goal, with no stored path.
//!
//! The corner is always in sight through the corridor, so an agent that walks toward it only ever
//! moves on to later polygons of a route that has no loop. That is why it arrives.

use super::contents::ends;
use super::funnel::{Portal, Wedge};
use super::point::Point;
use super::{LinkId, Location, Navmesh, Polygon, Scratch, Spot};
use crate::QueryError;
use crate::error::Result;
use crate::tables::Step;

/// How many polygons ahead a call looks for a corner, and for an agent that has moved on.
const LOOK_AHEAD: usize = 32;
const CATCH_UP: usize = 4;

/// What an agent will find at the point that it is steered to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A point on the way.
    Corner,
    /// The start of a link. On getting there, take it.
    Link(LinkId),
    /// The goal.
    Goal,
}

/// The result of [`Navmesh::steer`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Steering {
    /// The polygon that the agent is on. Pass it to the next call.
    pub polygon: Polygon,
    /// The point to walk straight toward. Stop there rather than pass it.
    pub corner: [f32; 3],
    /// What that point is.
    pub target: Target,
}

impl Navmesh<'_> {
    /// The next corner from an agent's position toward a goal that may move every tick.
    ///
    /// `last` is the polygon from the agent's last call. Without it, or if it is wrong or from
    /// another blob, the agent is located afresh. The call looks at most 32 polygons ahead; but
    /// under a filter it checks the whole route, and searches with `scratch` if that is barred.
    pub fn steer(
        &self,
        position: [f32; 3],
        last: Option<Polygon>,
        goal: Location,
        scratch: &mut Scratch,
    ) -> Result<Steering> {
        let (point, goal) = (self.point(position)?, self.spot(goal)?);
        let last = last.and_then(|polygon| self.index(polygon).ok());
        let mut resume = |catch_up| {
            let polygon = last?;
            let steered = self.steer_from(Spot { polygon, point }, goal, catch_up, scratch);
            // An error stands only if the agent is where it was, and then spares a second search.
            steered.transpose().filter(|steered| steered.is_ok() || self.stands_on(polygon, point))
        };
        if let Some(steered) = resume(CATCH_UP) {
            return steered;
        }
        let here = self.snap_start(point)?;
        // A long stride ends on a corner, which several polygons hold. Only the route's own is
        // sure to be nearer to the goal.
        if last.is_some()
            && self
                .ring(here.polygon)
                .corners()
                .any(|at| at.distance(point) <= self.tolerance(point))
            && let Some(steered) = resume(2 * LOOK_AHEAD)
        {
            return steered;
        }
        self.steer_from(here, goal, CATCH_UP, scratch)?.ok_or(QueryError::OffMesh)
    }

    /// `None` if the agent is neither on its polygon nor on the next `catch_up` of the route.
    #[inline]
    fn steer_from(
        &self,
        agent: Spot,
        goal: Spot,
        catch_up: usize,
        scratch: &mut Scratch,
    ) -> Result<Option<Steering>> {
        if self.tables_are_barred(agent.polygon, goal.polygon) {
            self.search_polygons(agent.polygon, goal.polygon, scratch)?;
            self.follow(agent, scratch.route(), goal, catch_up)
        } else {
            self.follow(agent, self.tables.walk(agent.polygon, goal.polygon), goal, catch_up)
        }
    }

    #[inline]
    fn follow(
        &self,
        agent: Spot,
        mut steps: impl Iterator<Item = Step>,
        goal: Spot,
        catch_up: usize,
    ) -> Result<Option<Steering>> {
        let mut polygon = agent.polygon;
        for _ in 0..=catch_up {
            if self.stands_on(polygon, agent.point) {
                return self.aim(Spot { polygon, ..agent }, steps, goal).map(Some);
            }
            let Some(step) = steps.next() else { break };
            polygon = step.exit.target();
        }
        Ok(None)
    }

    #[inline]
    fn stands_on(&self, polygon: u32, point: Point) -> bool {
        let ring = self.ring(polygon);
        let level = |corner: Point| (corner.y - point.y).abs() <= self.step();
        ring.clamp(point).distance(point) <= self.tolerance(point)
            && (ring.corners().all(level) || self.is_floor_of(polygon, point))
    }

    #[inline]
    fn aim(
        &self,
        mut agent: Spot,
        steps: impl Iterator<Item = Step>,
        goal: Spot,
    ) -> Result<Steering> {
        let tolerance = self.tolerance(agent.point);
        let mut wedge: Option<Wedge<[Point; 2]>> = None;
        let mut last = Portal::at(agent.point, agent.polygon);
        let (mut end, mut target) = (goal.point, Target::Goal);
        let mut looked = 0;
        let steering = |agent: Spot, corner: Point, target: Target| {
            Ok(Steering {
                polygon: self.handle(agent.polygon),
                corner: self.position(corner),
                target,
            })
        };
        for step in steps {
            if let Some(link) = step.exit.link() {
                (end, target) =
                    (ends(self.link_record(link)?)[0].point, Target::Link(LinkId(link)));
                break;
            }
            last = self.portal(&step);
            match &mut wedge {
                None if last.touches(agent.point, tolerance) => agent.polygon = last.polygon,
                None => wedge = Some(Wedge::new(agent.point, &last, [last.left, last.right])),
                Some(wedge) => {
                    if let Some(corner) = turn(wedge, &last) {
                        return steering(agent, corner, Target::Corner);
                    }
                    looked += 1;
                    if looked == LOOK_AHEAD {
                        target = Target::Corner;
                        break;
                    }
                }
            }
        }
        if target == Target::Goal && last.polygon != goal.polygon {
            return Err(QueryError::Unreachable);
        }
        if let Some(corner) =
            wedge.and_then(|mut wedge| turn(&mut wedge, &Portal::at(end, goal.polygon)))
        {
            return steering(agent, corner, Target::Corner);
        }
        if target == Target::Corner {
            // Nothing is known beyond the last portal, so stop on it.
            let (toward, across) = (end - agent.point, last.right - last.left);
            let fraction = toward.cross(agent.point - last.left) / toward.cross(across);
            end = last
                .left
                .lerp(last.right, if fraction > 0.0 { fraction.min(1.0).into() } else { 0.0 });
        }
        steering(agent, end, target)
    }
}

#[inline]
fn turn(wedge: &mut Wedge<[Point; 2]>, portal: &Portal) -> Option<Point> {
    let (hand, [left, right]) = wedge.narrow(portal, [portal.left, portal.right])?;
    Some(if hand == super::funnel::Hand::Left { left } else { right })
}
