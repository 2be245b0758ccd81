//! The keys of each table of a map file.

use navbake_core::toml_file::Keys;

pub(super) const TOP: Keys = Keys {
    place: "at the top of the file, above every [table]",
    keys: &[
        "inputs",
        "seeds",
        "up",
        "units_per_metre",
        "flip_winding",
        "grid_size",
        "agent",
        "agents",
        "voxel",
        "area",
        "link",
        "gate",
        "detour",
    ],
};
pub(super) const AGENT: Keys =
    Keys { place: "under [agent]", keys: NAMED_AGENT.keys.split_at(1).1 };
pub(super) const NAMED_AGENT: Keys = Keys {
    place: "under [[agent]]",
    keys: &["name", "radius", "height", "climb", "slope", "max_drop", "drop_cost", "max_climb_up"],
};
pub(super) const VOXEL: Keys =
    Keys { place: "under [voxel]", keys: &["cell_size", "cell_height", "least_island"] };
pub(super) const INPUT: Keys = Keys {
    place: "in an entry of `inputs`",
    keys: &[
        "path",
        "translate",
        "rotate",
        "scale",
        "spacing",
        "height_scale",
        "size",
        "big_endian",
    ],
};
pub(super) const AREA: Keys = Keys {
    place: "under [[area]]",
    keys: &["name", "cost", "walkable", "min", "max", "turn", "materials", "objects", "detour_ids"],
};
pub(super) const LINK: Keys =
    Keys { place: "under [[link]]", keys: &["kind", "from", "to", "cost", "two_way", "id"] };
pub(super) const GATE: Keys =
    Keys { place: "under [[gate]]", keys: &["name", "min", "max", "turn"] };
pub(super) const DETOUR: Keys = Keys { place: "under [detour]", keys: &["exclude_flags"] };

pub(super) const ALL: &[&Keys] =
    &[&TOP, &AGENT, &NAMED_AGENT, &VOXEL, &INPUT, &AREA, &LINK, &GATE, &DETOUR];
