//! The parts of a navmesh's blob. Each owns its sections, and knows nothing of what is barred.

mod darts;
mod dividers;
mod frame;
mod labels;
mod links;
mod locator;
mod ring;
mod seek;
mod sources;
mod surface;

pub(super) use self::darts::Dartboard;
pub(super) use self::frame::Frame;
pub(super) use self::labels::Labels;
pub(super) use self::links::{Links, ends};
pub(super) use self::locator::Locator;
pub(super) use self::ring::Ring;
pub(super) use self::seek::Seeker;
pub(super) use self::sources::Sources;
pub(super) use self::surface::Surface;
use crate::format::{Mesh, tag};
use crate::tables::Tables;
use crate::{Blob, OpenError};

/// In metres, the baker's default.
const USUAL_RADIUS: f32 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    pub frame: Frame,
    pub surface: Surface<'a>,
    pub locator: Locator<'a>,
    pub labels: Labels<'a>,
    pub links: Links<'a>,
    pub tables: Tables<'a>,
    /// The bake's settings, as JSON.
    settings: &'a [u8],
    pub sources: Sources<'a>,
}

impl<'a> Parts<'a> {
    pub fn new(blob: &Blob<'a>) -> Result<Self, OpenError> {
        let header: &Mesh =
            blob.records(tag::MESH)?.first().ok_or(OpenError::Damaged(tag::MESH))?;
        let tables = Tables::new(blob)?;
        Ok(Self {
            frame: Frame::new(header, blob.stamp(), tables.node_count()),
            surface: Surface::new(blob, header, tables.graph())?,
            locator: Locator::new(blob, header)?,
            labels: Labels::new(blob, header)?,
            links: Links::new(blob)?,
            tables,
            sources: Sources::new(blob)?,
            settings: blob.section(tag::SETTINGS).unwrap_or_default(),
        })
    }

    /// How far the agent's centre stays from walls, which only the bake's settings record.
    pub fn agent_radius(&self) -> f32 {
        let recorded = || {
            let (_, rest) = str::from_utf8(self.settings).ok()?.split_once("\"radius\":")?;
            rest.split([',', '}']).next()?.trim().parse().ok().filter(|it| (0.0..=1e3).contains(it))
        };
        let usual = if self.surface.is_flat() { 0.0 } else { USUAL_RADIUS };
        recorded().unwrap_or(usual) * self.frame.metre()
    }
}
