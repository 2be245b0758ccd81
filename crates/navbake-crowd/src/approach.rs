//! What an agent makes of being held up by those who stand: it goes round, pushes, or rests.
//!
//! It tries each only for a while for one goal. That is why a crowd comes to rest.

use glam::Vec2;

use crate::Status;
use crate::manners::{Pair, STUBBORN};

/// How often an agent walks along the edge of a heap, to find a way farther in.
const LAPS: u8 = 8;
/// In seconds and in ticks, the least that it struggles for its goal before it rests for good.
const STAMINA: f32 = 20.0;
const STAMINA_TICKS: f32 = 200.0;
/// The share of the ground that a heap covers, and how many of its radii off it is noticed.
const PACKING: f32 = 0.7;
const NOTICE: f32 = 3.0;

/// Who stands in an agent's way.
#[derive(Clone, Copy, Default)]
pub struct Hindrance {
    by_anybody: bool,
    by_body: bool,
    by_resting: bool,
    /// One who rests at the same goal.
    by_rival: bool,
    /// It touches a body that stands on its goal or link.
    pub is_aim_taken: bool,
}

impl Hindrance {
    pub fn add(&mut self, pair: &Pair, beeline: Vec2) {
        if pair.limit().excess(beeline) > 0.0 {
            let status = pair.other.status;
            self.by_anybody = true;
            self.by_body |= pair.other.polygon.is_none();
            self.by_resting |= status != Status::Walking || pair.other.approach.has_rested;
            self.by_rival |= matches!(status, Status::Arrived | Status::Near) && pair.are_rivals();
            self.is_aim_taken |= pair.gap < 0.1 * pair.own.agent.radius && pair.is_aim_taken();
        }
    }
}

/// How an agent has fared since its goal last moved.
#[derive(Debug, Clone, Copy, Default)]
pub struct Approach {
    pub has_rested: bool,
    /// Whether it is within the round heap that those who rest at its goal would make, or near it.
    pub is_close: bool,
    sees_heap: bool,
    /// Whether it is pushing back to its goal through others who rest. Each stall turns that on or off.
    is_pushing: bool,
    laps: u8,
    /// The seconds that it has struggled, since it last let a walker pass.
    struggle: f32,
    /// The spells for which it still walks aside, with the side as the sign.
    sidetrack: i8,
}

impl Approach {
    /// `heap` is the sum of the squared radii of those who rest at a goal that is `distance` off.
    #[inline]
    pub fn see(&mut self, heap: f32, distance: f32, radius: f32) {
        let (square, beyond) = (heap / PACKING, (distance - 2.0 * radius).max(0.0).powi(2));
        self.is_close = beyond <= square;
        self.sees_heap = beyond < NOTICE * NOTICE * square;
        if self.is_close && self.laps > 0 {
            self.sidetrack = 0;
        }
    }

    /// Its goal has moved. It does not break off a way round.
    pub fn renew(&mut self) {
        *self = Self { sidetrack: self.sidetrack, ..Self::default() };
    }

    /// Whether it may shove others who have rested. If it always might, two whose goals are in each
    /// other's way would shove back and forth for ever.
    pub fn insists(&self) -> bool {
        !self.has_rested || self.is_pushing && !self.is_weary()
    }

    /// Notes a tick of struggling.
    pub fn tire(&mut self, seconds: f32) {
        self.struggle += seconds.min(STAMINA / STAMINA_TICKS);
    }

    /// One who is still on its way has moved it, which is no fault of its place.
    pub fn let_pass(&mut self) {
        if self.has_rested {
            self.struggle = 0.0;
        }
    }

    /// Whether it rests as soon as anybody is in its way.
    pub fn is_weary(&self) -> bool {
        self.struggle >= STAMINA
    }

    pub fn gives_up(&self, hindrance: Hindrance) -> bool {
        hindrance.is_aim_taken || hindrance.by_anybody && self.is_weary()
    }

    /// The step to take in place of one straight ahead.
    #[inline]
    pub fn aside(&self, beeline: Vec2) -> Option<Vec2> {
        let side = f32::from(self.sidetrack.signum());
        (self.sidetrack != 0).then(|| beeline.perp() * side + beeline * 0.25)
    }

    /// Acts on the end of a spell, and says whether to rest here.
    ///
    /// `stalls` is how many it has stalled in, in a row. `habit` and `whim` are from 0 to 1, and
    /// only the first is the same each time.
    pub fn review(&mut self, stalls: u16, hindrance: Hindrance, [habit, whim]: [f32; 2]) -> bool {
        self.sidetrack -= self.sidetrack.signum();
        if stalls == 0 {
            return false;
        }
        let is_done = self.is_close || self.has_rested || self.laps >= LAPS;
        if hindrance.by_rival && (is_done || !self.sees_heap && stalls >= STUBBORN) {
            self.sidetrack = 0;
            return true;
        }
        self.is_pushing ^= hindrance.by_resting && self.has_rested;
        if self.sidetrack == 0 && self.sees_heap && !is_done {
            (self.laps, self.sidetrack) = (self.laps + 1, if habit < 0.5 { -2 } else { 2 });
        }
        let is_stuck = hindrance.by_body || hindrance.by_resting && stalls >= 2 * STUBBORN;
        if self.sidetrack == 0 && is_stuck {
            self.sidetrack = [-2, -1, 1, 2][(4.0 * whim) as usize];
        }
        false
    }
}
