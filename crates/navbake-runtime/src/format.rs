//! The blob's records, shared with the baker. `docs/format.md` describes them byte by byte.
//!
//! The bytes are a promise, and this module is not: it may change in any release.
//! Every record is little-endian with an alignment of one, so any bytes can be read in place.

#![allow(missing_docs)]

pub use zerocopy::little_endian::{F32, F64, I32, U16, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

pub const MAGIC: [u8; 4] = *b"NAVB";
pub const VERSION: u32 = 1;
/// The checksum covers the blob from this byte on.
pub const CHECKSUM_FROM: usize = 16;
/// Sections start on a cache line.
pub const ALIGNMENT: usize = 64;
/// Spare bytes after bit-packed data, so that the last value can be read with one wide load.
pub const PADDING: usize = 8;
/// Stands for an absent index.
pub const NONE: u32 = u32::MAX;
/// What choosing a route adds for each passage, so that free ones are not taken there and back.
pub const PASSAGE_TIE: f64 = 1e-6;
pub const MAX_LEVELS: usize = 4;

/// The four letters that name a section.
pub type Tag = [u8; 4];

macro_rules! tags {
    ($($name:ident = $tag:literal,)*) => {
        /// The sections of format 1.
        pub mod tag {
            $(pub const $name: super::Tag = *$tag;)*
            pub const ALL: &[super::Tag] = &[$($name),*];
        }
    };
}

tags! {
    // The graph and its tables.
    NODES = b"NODE",
    EXITS = b"EXIT",
    GRIDS = b"GRID",
    LEVELS = b"LEVL",
    PARENTS = b"PRNT",
    GROUPS = b"GRUP",
    ENTRIES = b"ENTR",
    FIELDS = b"FELD",
    // A navmesh.
    MESH = b"MESH",
    VERTICES = b"VERT",
    POLYGONS = b"POLY",
    RINGS = b"RING",
    STRIPS = b"STRP",
    CELLS = b"CELL",
    CANDIDATES = b"CAND",
    DIVIDERS = b"DIVD",
    FLOORS = b"FLOR",
    LINKS = b"LINK",
    POLYGON_CLASSES = b"PCLS",
    CLASSES = b"CLAS",
    CLASS_GATES = b"CGAT",
    AREA_NAMES = b"AREA",
    GATE_NAMES = b"GATE",
    // Optional.
    STEEP = b"STEP",
    UNREACHED = b"UNRE",
    // A navmesh that came from Detour. These are optional.
    SOURCE_TILES = b"STIL",
    SOURCE_POLYGONS = b"SPOL",
    CLASS_FLAGS = b"CFLG",
    LINK_FLAGS = b"LFLG",
    // A route graph.
    STOPS = b"STOP",
    STOPS_BY_ID = b"BYID",
    COSTS = b"COST",
    // A world, which is also the route graph of its zones. These are optional.
    ZONES = b"ZONE",
    PASSAGES = b"PASS",
    PASSAGE_KINDS = b"PKND",
    ARRIVALS = b"ARRV",
    WALKS = b"WALK",
    ONWARD = b"ONWD",
    // Both.
    KIND_NAMES = b"KIND",
    TEXT = b"TEXT",
    SETTINGS = b"INFO",
}

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, FromBytes, IntoBytes, KnownLayout, Immutable, Unaligned)]
        #[repr(C)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }
    )*};
}

records! {
    /// The start of a blob. The directory follows it.
    Header {
        magic: [u8; 4],
        version: U32,
        checksum: U64,
        length: U64,
        sections: U32,
        reserved: U32,
    }

    /// An entry of the directory.
    Section {
        tag: Tag,
        flags: U32,
        offset: U64,
        length: U64,
    }

    /// A polygon or a route node, as the tables see it. A sentinel follows the last.
    Node {
        packed: U64,
    }

    /// A directed edge. A polygon's portals come first, in the order of its ring, then its links.
    Exit {
        target: U32,
        /// A portal's two ends, a link's index, or the kind of a route graph's edge.
        data: U32,
    }

    /// A group of nodes that share fields.
    Grid {
        first_field_byte: U32,
        field_bytes: U32,
        first_vertex: U32,
        x: U16,
        z: U16,
    }

    /// One table: a row of entries for each goal. Level 0's goals are nodes, the others' groups.
    Level {
        first_bit: U64,
        first_goal: U32,
        /// A row covers the grids this close to its goal's. [`NONE`] is all grids, by index.
        radius: U32,
        row_entries: U32,
        entry_bits: U32,
    }

    /// A section or a region.
    Group {
        parent: U32,
        x: U16,
        z: U16,
    }

    /// A range of the text section.
    Text {
        offset: U32,
        length: U32,
    }

    /// What holds for a whole navmesh. Positions are y up, and all but `origin` are relative to it.
    Mesh {
        origin: [F64; 3],
        min: Vertex,
        max: Vertex,
        flags: U32,
        units_per_metre: F32,
        /// Heights closer than this are on one floor.
        step: F32,
        /// The default reach: sideways, up and down.
        reach: [F32; 3],
        /// No route costs less than this times its straight distance.
        least_cost: F32,
        cells_per_unit: F32,
        /// Cells along x and z.
        cells: [U32; 2],
        /// Masks that wrap cell coordinates, so that a sparse world needs few cells.
        cell_wrap: [U32; 2],
        /// The unit of a cell's heights, which count from `min.y`.
        height_unit: F32,
        /// The unit of a cell's slope.
        slope_unit: F32,
    }

    /// A position, with the two coordinates that most queries need first.
    Vertex {
        x: F32,
        z: F32,
        y: F32,
    }

    /// Where a polygon's ring and its ground's triangle strips start. A sentinel follows the last.
    Polygon {
        first_corner: U32,
        first_strip_entry: U32,
    }

    /// A square of the locating grid. A sentinel follows the last.
    Cell {
        first_candidate: U32,
        /// Its first divider, or where floors are stacked, its first candidate's heights.
        first_hint: U32,
        /// The ground's range once the slope is taken out, or `low > high` where floors are stacked.
        heights: Heights,
        /// The ground's rise for each step along x and z.
        slope: [i8; 2],
        dividers: u8,
    }

    /// A range of heights.
    Heights {
        low: U16,
        high: U16,
    }

    /// A polygon that touches a cell.
    Candidate {
        polygon: U32,
        /// Bit `4 * z + x` is set if it touches that sixteenth of the cell.
        mask: U16,
    }

    /// A line through a cell that bounds some of its first four candidates.
    Divider {
        /// A point's value is `a * x + b * z + 128 * c`, in steps from the cell's middle.
        line: [i8; 3],
        /// The candidates on the positive side in the low bits, and the negative in the high.
        sides: u8,
    }

    /// One direction of a link.
    Link {
        from: Vertex,
        to: Vertex,
        from_polygon: U32,
        to_polygon: U32,
        cost: F32,
        kind: U32,
        id: Text,
    }

    /// A zone of a world. A sentinel follows the last.
    Zone {
        checksum: U64,
        file: Text,
        /// The least that a route in it costs for each unit of straight distance.
        least_cost: F32,
        first_passage: U32,
        first_arrival: U32,
    }

    /// One direction of a passage between zones.
    Passage {
        zones: [U32; 2],
        ends: [[F32; 3]; 2],
        cost: F64,
        kind: U32,
        id: Text,
        /// Where the costs of walking on to each passage out of the next zone start.
        first_walk: U32,
    }

    /// An island that was left out since no seed reaches it: a point on it in the level's own
    /// coordinates, and its square metres.
    Unreached {
        at: [F64; 3],
        area: F64,
    }

    /// The cheapest way from the start of one passage to the end of another.
    Onward {
        cost: F64,
        next: U16,
    }

    /// The Detour polygon that a polygon is, or is a part of.
    Source {
        tile: U32,
        index: U16,
    }

    /// A mix of an area, gates and flags. A sentinel follows the last.
    Class {
        cost: F32,
        area: U32,
        first_gate: U32,
    }

    /// A node of a route graph.
    Stop {
        id: Text,
        flags: U32,
        position: [F32; 3],
    }
}

impl Section {
    /// A reader that does not know the tag must refuse the blob.
    pub const REQUIRED: u32 = 1;
}

impl Node {
    pub const MAX_EXITS: usize = (1 << 28) - 1;
    pub const MAX_GRIDS: usize = 1 << 20;
    pub const MAX_FIELD_BITS: usize = (1 << 15) - 1;
    pub const MAX_DEGREE: usize = (1 << 24) - 1;

    pub fn new(first_exit: u32, grid: u32, bit: u16, is_main: bool) -> Self {
        let bit = bit | u16::from(is_main) << 15;
        let packed = u64::from(bit) | u64::from(grid) << 16 | u64::from(first_exit) << 36;
        Self { packed: packed.into() }
    }

    /// Where the node's move starts in each field of its grid.
    #[inline]
    pub fn bit(self) -> usize {
        self.packed.get() as usize & Self::MAX_FIELD_BITS
    }

    /// Whether it is in its grid's main section, which has a route if a field's first bit is set.
    /// Its code `k` is then exit `k`. Any other node's code 0 is no route, and `k` is exit `k - 1`.
    #[inline]
    pub fn is_main(self) -> bool {
        self.packed.get() >> 15 & 1 != 0
    }

    #[inline]
    pub fn grid(self) -> u32 {
        (self.packed.get() >> 16) as u32 & 0xf_ffff
    }

    #[inline]
    pub fn first_exit(self) -> u32 {
        (self.packed.get() >> 36) as u32
    }
}

/// The width of a move: enough for the highest code of a node with so many exits.
#[inline]
pub fn move_bits(degree: u32, is_main: bool) -> u32 {
    (degree.wrapping_sub(is_main.into()) << 1 | 1).ilog2()
}

/// The bits of a ring entry, a strip entry or a portal's end that index its grid's vertices.
pub const VERTEX_MASK: u16 = 0x7fff;
/// On a ring entry: the side that starts here is a portal.
pub const PORTAL_SIDE: u16 = 0x8000;
/// On a strip entry: it makes no triangle with the two before it.
pub const STRIP_START: u16 = 0x8000;
/// On a portal's end: no wall touches the vertex.
pub const OPEN_VERTEX: u16 = 0x8000;

/// What one counts for in [`tag::STEEP`].
pub const STEEP_UNIT: f32 = 1.0 / 128.0;

impl Exit {
    /// Set in `target` when the exit is a link.
    pub const LINK: u32 = 1 << 31;

    #[inline]
    pub fn target(self) -> u32 {
        self.target.get() & !Self::LINK
    }

    #[inline]
    pub fn link(self) -> Option<u32> {
        (self.target.get() & Self::LINK != 0).then(|| self.data.get())
    }

    /// The portal's left and right ends, as seen on the way out.
    #[inline]
    pub fn ends(self) -> [u16; 2] {
        [self.data.get() as u16, (self.data.get() >> 16) as u16]
    }
}

impl Mesh {
    pub const Z_UP: u32 = 1;
    pub const FLAT: u32 = 2;
    /// Some ground costs other than its distance.
    pub const PRICED: u32 = 4;
    /// The ground that a gate bars reaches the agent's radius beyond its box.
    pub const WIDE_GATES: u32 = 8;
}

impl Cell {
    /// A point's place in a cell is rounded down to this many steps along each axis.
    pub const STEPS: u32 = 256;

    #[inline]
    pub fn is_stacked(&self) -> bool {
        self.heights.low.get() > self.heights.high.get()
    }
}

impl Divider {
    /// The most that a cell has. As many spare ones end the section, to be read with the last.
    pub const MOST: usize = 8;
    /// The candidates that a cell's dividers can tell of.
    pub const POLYGONS: u8 = 0xf;
    /// Rounding changes a value by less: 64 for each of the line's numbers, and 77 for the point.
    pub const MARGIN: i16 = 272;
}

impl Stop {
    pub const ENDPOINT: u32 = 1;
    pub const POSITIONED: u32 = 2;
}

/// The checksum of a whole blob.
pub fn checksum(blob: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(blob.get(CHECKSUM_FROM..).unwrap_or_default())
}

/// What a blob's handles carry. It is never zero, so that a zeroed handle belongs to no blob.
pub fn stamp(checksum: u64) -> u32 {
    (checksum as u32).max(1)
}
