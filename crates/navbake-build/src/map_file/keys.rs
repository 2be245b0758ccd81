//! The keys of each table of a map file, and what to say of any other.

use crate::read::text::quote;
use crate::spelling::{is_near, plain, slips};

/// One kind of table.
pub(super) struct Keys {
    /// Where its keys go, to follow "belongs".
    pub place: &'static str,
    pub keys: &'static [&'static str],
}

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
pub(super) const VOXEL: Keys = Keys { place: "under [voxel]", keys: &["cell_size", "cell_height"] };
pub(super) const INPUT: Keys =
    Keys { place: "in an entry of `inputs`", keys: &["path", "translate", "rotate", "scale"] };
pub(super) const AREA: Keys = Keys {
    place: "under [[area]]",
    keys: &["name", "cost", "walkable", "min", "max", "materials", "objects", "detour_ids"],
};
pub(super) const LINK: Keys =
    Keys { place: "under [[link]]", keys: &["kind", "from", "to", "cost", "two_way", "id"] };
pub(super) const GATE: Keys = Keys { place: "under [[gate]]", keys: &["name", "min", "max"] };
pub(super) const DETOUR: Keys = Keys { place: "under [detour]", keys: &["exclude_flags"] };

const ALL: [&Keys; 9] = [&TOP, &AGENT, &NAMED_AGENT, &VOXEL, &INPUT, &AREA, &LINK, &GATE, &DETOUR];

impl Keys {
    /// The message for a word that is none of these keys.
    pub fn unknown(&self, word: &str) -> String {
        let homes: Vec<&str> = ALL
            .iter()
            .filter(|table| table.keys.contains(&word))
            // Whatever [agent] takes, [[agent]] takes too.
            .filter(|table| table.place != NAMED_AGENT.place || !AGENT.keys.contains(&word))
            .map(|table| table.place)
            .collect();
        let elsewhere = ALL.iter().find_map(|table| Some((table.near(word)?, table.place)));
        let advice = if !homes.is_empty() {
            format!("it belongs {}", homes.join(" or "))
        } else if let Some(key) = self.near(word) {
            format!("did you mean `{key}`?")
        } else if let Some((key, place)) = elsewhere {
            format!("did you mean `{key}`, which belongs {place}?")
        } else {
            let nearest = self.nearest(word);
            format!("the nearest is `{nearest}`, and the keys here are {}", self.keys.join(", "))
        };
        format!("unknown key {}; {advice}", quote(word))
    }

    fn nearest(&self, word: &str) -> &'static str {
        self.keys.iter().copied().min_by_key(|key| slips(word, key)).unwrap_or_default()
    }

    /// A key that the word misspells, or holds as `agent_radius` does.
    fn near(&self, word: &str) -> Option<&'static str> {
        let holds = |key: &&str| key.len() > 3 && plain(word).ends_with(&plain(key));
        Some(self.nearest(word))
            .filter(|key| is_near(word, key))
            .or_else(|| self.keys.iter().copied().find(holds))
    }
}
