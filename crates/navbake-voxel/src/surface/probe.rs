//! Asks the triangles themselves where the agent can stand, and how far it can walk.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles, Vec4};
use navbake_core::boxes::BoxIndex;
use navbake_core::geometry::bounds;

use crate::plane::{self, Line, Segment, lift};
use crate::rules::{Facing, Hit, STRIDE, Why};
use crate::tile::{Facet, Tile};

/// A facet also covers what lies this near it, so that rounding opens no cracks.
pub const OVERLAP: f64 = 1e-3;
/// The longest and the shortest pace of a walk.
const PACES: [f64; 2] = [1.0, 1.0 / 256.0];
/// The longest pace up or down a step. A longer one could pass through a stair to the floor below.
const STEP_PACE: f64 = 0.25;
/// Strides are tried in multiples of this.
const STRIDE_STEP: f64 = 0.25;

/// A point on a floor.
#[derive(Debug, Clone, Copy)]
pub struct Foot {
    pub place: DVec2,
    pub y: f64,
    pub facet: u32,
}

/// Why the agent cannot go on, and the facet to blame.
#[derive(Debug, Clone, Copy)]
pub struct Refusal {
    pub why: Why,
    pub facet: Option<u32>,
}

/// How far a straight walk got.
#[derive(Debug, Clone, Copy)]
pub struct Walk {
    pub foot: Foot,
    /// The sum of its steps up, less those down. Slopes do not count.
    pub climbed: f64,
    /// What ended it early.
    pub refusal: Option<Refusal>,
}

/// What a facet covers, seen from above.
pub struct Footprint {
    pub sides: [Line; 3],
    pub bounds: [DVec3; 2],
}

impl Footprint {
    fn of(facet: &Facet) -> Self {
        let [a, b, c] = facet.corners.map(|corner| corner.xz());
        let ring = if plane::turn(a, b, c) < 0.0 { [a, c, b] } else { [a, b, c] };
        let sides = [0, 1, 2].map(|side| Line::along([ring[side], ring[(side + 1) % 3]]));
        let [min, max] = bounds(facet.corners);
        Self { sides, bounds: [min - OVERLAP, max + OVERLAP] }
    }

    #[inline]
    pub fn covers(&self, place: DVec2) -> bool {
        let ([a, b, c], [min, max]) = (&self.sides, &self.bounds);
        (place.cmpge(min.xz()) & place.cmple(max.xz())).all()
            && (a.left(place) >= -OVERLAP)
                & (b.left(place) >= -OVERLAP)
                & (c.left(place) >= -OVERLAP)
    }
}

/// A footprint's sides, a little wider and in a form that is tested with no branch.
#[derive(Clone, Copy)]
struct Sieve([Vec4; 3]);

impl Sieve {
    fn of(footprint: &Footprint) -> Self {
        // Far more than rounding to `f32` can take, within a tile.
        const SLACK: f64 = OVERLAP + 1.0 / 512.0;
        let [a, b, c] =
            footprint.sides.map(|side| side.normal.extend(side.left(DVec2::ZERO) + SLACK));
        Self([0, 1, 2].map(|part| DVec3::new(a[part], b[part], c[part]).as_vec3().extend(0.0)))
    }

    #[inline]
    fn passes(&self, place: Vec2) -> bool {
        let [x, z, offset] = self.0;
        (x * place.x + z * place.y + offset).cmpge(Vec4::ZERO).all()
    }
}

/// A tile's facets, ready for questions.
pub struct Geometry<'a> {
    pub tile: &'a Tile,
    pub footprints: Vec<Footprint>,
    sieves: Vec<Sieve>,
    /// The facets that are over some point, and the upright ones, counted along `numbers`.
    lying: BoxIndex,
    upright: BoxIndex,
    numbers: Vec<u32>,
    first_upright: usize,
}

impl<'a> Geometry<'a> {
    pub fn new(tile: &'a Tile) -> Self {
        let footprints: Vec<_> = tile.facets.iter().map(Footprint::of).collect();
        let (mut numbers, upright): (Vec<u32>, Vec<u32>) = (0..footprints.len() as u32)
            .partition(|&facet| tile.facets[facet as usize].facing != Facing::Upright);
        let index =
            |facets: &[u32]| BoxIndex::new(facets.iter().map(|&it| footprints[it as usize].bounds));
        let (lying, first_upright) = (index(&numbers), numbers.len());
        numbers.extend(upright);
        Self {
            upright: index(&numbers[first_upright..]),
            tile,
            sieves: footprints.iter().map(Sieve::of).collect(),
            footprints,
            lying,
            numbers,
            first_upright,
        }
    }

    /// Lists the facets whose boxes touch this one, in an order that does not depend on the index.
    pub fn list(&self, bounds: [DVec3; 2], facets: &mut Vec<u32>) {
        facets.clear();
        self.upright.visit(bounds, |at| facets.push(self.numbers[self.first_upright + at]));
        self.lying.visit(bounds, |at| facets.push(self.numbers[at]));
        facets.sort_unstable();
    }

    #[inline]
    pub fn facet(&self, facet: u32) -> &Facet {
        &self.tile.facets[facet as usize]
    }

    #[inline]
    pub fn footprint(&self, facet: u32) -> &Footprint {
        &self.footprints[facet as usize]
    }

    /// Where the vertical line through a place in a facet's footprint meets it.
    #[inline]
    pub fn hit(&self, facet: u32, place: DVec2) -> Hit {
        self.hits(facet)(place)
    }

    /// The same, for many places.
    #[inline]
    pub fn hits(&self, facet: u32) -> impl Fn(DVec2) -> Hit {
        let Facet { corners: [first, ..], gradient, .. } = *self.facet(facet);
        let [min, max] = self.footprint(facet).bounds;
        move |place| {
            let y = first.y + gradient.dot(place - first.xz());
            // Glam's forms are one instruction each, as they take no care over NaN.
            Hit { y: lift(place, y).max(min).min(max).y, facet }
        }
    }

    /// Judges each surface over a place. It sorts the hits.
    #[inline(always)]
    pub fn judge(&self, place: DVec2, hits: &mut [Hit], mut verdict: impl FnMut(Hit, Option<Why>)) {
        if hits.len() > 1 {
            hits.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        }
        // Of floors that lie flush, the later area holds.
        let rank = |hit: Hit| {
            let facet = self.facet(hit.facet);
            (facet.facing, (facet.label, hit.facet))
        };
        self.tile.rules.judge(hits, rank, |hit, result| {
            let is_barred = || self.tile.is_barred(hit.facet, lift(place, hit.y));
            verdict(hit, result.err().or_else(|| is_barred().then_some(Why::Barred)));
        });
    }

    /// A foot moved along its own facet's plane.
    #[inline]
    pub fn slide(&self, foot: Foot, place: DVec2) -> Foot {
        let y = foot.y + self.facet(foot.facet).gradient.dot(place - foot.place);
        Foot { place, y, facet: foot.facet }
    }

    /// How far the second foot's plane is above the first's, at each of the two. A step between them
    /// is no smaller than the one and no larger than the other.
    #[inline]
    pub fn gaps(&self, a: Foot, b: Foot) -> [f64; 2] {
        [self.slide(b, a.place).y - a.y, b.y - self.slide(a, b.place).y]
    }

    /// Whether the agent could take the step between two planes, wherever between the feet it lies.
    #[inline]
    pub fn joins(&self, a: Foot, b: Foot) -> bool {
        let [near, far] = self.gaps(a, b);
        self.tile.rules.climbs(near) && self.tile.rules.climbs(far)
    }

    /// The size of the step between two feet, which is none if their planes cross between them.
    pub fn rise(&self, a: Foot, b: Foot) -> f64 {
        let [near, far] = self.gaps(a, b);
        0f64.clamp(near.min(far), near.max(far))
    }

    /// Whether there is more than a seam in the floor between two feet.
    #[inline]
    pub fn is_step(&self, a: Foot, b: Foot) -> bool {
        a.facet != b.facet && self.rise(a, b).abs() > 4.0 * self.tile.rules.hair
    }

    /// The line of a facet's side that passes by a place.
    pub fn side_near(&self, place: DVec2, facet: u32) -> Option<Line> {
        const NEAR: f64 = 1.0 / 48.0;
        let corners = self.facet(facet).corners.map(|corner| corner.xz());
        let distance = |side: &Segment| plane::distance(*side, place);
        let nearest = plane::sides(&corners).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|side| distance(side) < NEAR && side[0] != side[1]).map(Line::along)
    }

    /// The line along which one facet gives way to another near a place: a side of either, or else
    /// where their planes cross.
    pub fn border(&self, place: DVec2, first: u32, second: Option<u32>) -> Option<Line> {
        self.side_near(place, first).or_else(|| self.side_near(place, second?)).or_else(|| {
            let apart = self.facet(first).gradient - self.facet(second?).gradient;
            Some(Line::new(place, apart.try_normalize()?.perp()))
        })
    }
}

/// The facets around one foot.
pub struct Probe<'a> {
    pub geometry: &'a Geometry<'a>,
    near: Vec<u32>,
    hits: Vec<Hit>,
}

impl<'a> Probe<'a> {
    pub fn new(geometry: &'a Geometry<'a>) -> Self {
        Self { geometry, near: Vec::new(), hits: Vec::new() }
    }

    /// Gets ready for questions about the box between two places, on the storey of a foot.
    pub fn focus(&mut self, foot: Foot, [a, b]: [DVec2; 2]) {
        let rules = &self.geometry.tile.rules;
        let run = a.distance(foot.place).max(b.distance(foot.place));
        let rise = rules.flight(run.clamp(2.0 * rules.tread, 1.5)) + 2.0 * run * rules.steepest;
        let around = [lift(a.min(b), foot.y - rise), lift(a.max(b), foot.y + rise + rules.height)];
        self.near.clear();
        self.geometry.lying.visit(around, |facet| self.near.push(self.geometry.numbers[facet]));
    }

    /// The place to stand that is nearest in height to a foot's plane, and within `reach` of it.
    pub fn floor(&mut self, from: Foot, place: DVec2, reach: f64) -> Result<Foot, Refusal> {
        let geometry = self.geometry;
        self.hits.clear();
        for near in self.near.chunks(64) {
            // Gathered as bits, since a branch on each would be mispredicted.
            let passes = |&facet: &u32| geometry.sieves[facet as usize].passes(place.as_vec2());
            let mut bits = near.iter().rfold(0, |bits, facet| bits << 1 | u64::from(passes(facet)));
            while bits != 0 {
                let facet = near[bits.trailing_zeros() as usize];
                if geometry.footprint(facet).covers(place) {
                    self.hits.push(geometry.hit(facet, place));
                }
                bits &= bits - 1;
            }
        }

        let expected = geometry.slide(from, place).y;
        let mut best: Option<Hit> = None;
        let mut refusal = Refusal { why: Why::NoFloor, facet: None };
        geometry.judge(place, &mut self.hits, |hit, why| {
            let (rise, facet) = (hit.y - expected, Some(hit.facet));
            match why {
                _ if rise > reach && refusal.why == Why::Headroom => {
                    refusal.facet = refusal.facet.or(facet);
                }
                _ if rise > reach => {}
                _ if rise < -reach => refusal = Refusal { why: Why::Step, facet: None },
                // What is to blame for low headroom is the next surface up.
                Some(Why::Headroom) => refusal = Refusal { why: Why::Headroom, facet: None },
                Some(why) => refusal = Refusal { why, facet },
                None if best.is_none_or(|best| rise.abs() < (best.y - expected).abs()) => {
                    best = Some(hit);
                }
                None => {}
            }
        });
        best.map(|Hit { y, facet }| Foot { place, y, facet }).ok_or(refusal)
    }

    /// One pace, which is refused unless the agent can take it wherever the floor changes.
    pub fn pace(&mut self, from: Foot, place: DVec2) -> Result<Foot, Refusal> {
        let (geometry, rules) = (self.geometry, &self.geometry.tile.rules);
        let run = from.place.distance(place);
        let to = self.floor(from, place, rules.climb + rules.hair + 2.0 * run * rules.steepest)?;
        let beyond_slope = ((to.y - from.y).abs() - run * rules.steepest).max(0.0);
        let is_crease = || run <= 3.0 * PACES[1] && rules.climbs(beyond_slope);
        match geometry.joins(from, to) || is_crease() {
            true => Ok(to),
            false => Err(Refusal { why: Why::Step, facet: Some(to.facet) }),
        }
    }

    /// Walks straight toward a place, up and down steps and over cracks. Walls do not stop it.
    pub fn walk(&mut self, from: Foot, to: DVec2) -> Walk {
        let length = from.place.distance(to);
        let at = |travel: f64| from.place.lerp(to, (travel / length).min(1.0));
        let mut walk = Walk { foot: from, climbed: 0.0, refusal: None };
        let (mut done, mut pace, mut is_closing_in) = (0.0, PACES[0], false);
        while done < length {
            // No pace is longer than it need be, so that halving it helps at once.
            while pace / 2.0 >= (length - done).max(PACES[1]) {
                pace /= 2.0;
            }
            let (foot, travel) = match self.pace(walk.foot, at(done + pace)) {
                Ok(foot) if pace <= STEP_PACE || !self.geometry.is_step(walk.foot, foot) => {
                    (foot, pace)
                }
                _ if pace > PACES[1] => {
                    (pace, is_closing_in) = (pace / 2.0, true);
                    continue;
                }
                Ok(foot) => (foot, pace),
                Err(refusal) => {
                    let strides =
                        (1..=(STRIDE / STRIDE_STEP) as u32).map(|n| f64::from(n) * STRIDE_STEP);
                    let mut strides = strides.take_while(|stride| {
                        !matches!(refusal.why, Why::Barred | Why::Headroom)
                            && done + stride < length + STRIDE_STEP
                    });
                    let land =
                        |stride| Some((self.pace(walk.foot, at(done + stride)).ok()?, stride));
                    match strides.find_map(land) {
                        Some(landing) => landing,
                        None => return Walk { refusal: Some(refusal), ..walk },
                    }
                }
            };
            if foot.facet != walk.foot.facet || travel != pace {
                let rise = self.geometry.rise(walk.foot, foot);
                walk.climbed += if rise.abs() > self.geometry.tile.rules.hair { rise } else { 0.0 };
                (pace, is_closing_in) = (PACES[0], false);
            } else if is_closing_in && pace > PACES[1] {
                pace /= 2.0;
            } else if std::mem::take(&mut is_closing_in) {
                // One more short pace meets what stopped the longer ones, if anything does.
            } else {
                pace = (pace * 2.0).min(PACES[0]);
            }
            (walk.foot, done) = (foot, done + travel);
        }
        walk
    }
}
