//! Pinned routes: what a level must keep true, so that an edit that breaks one fails the pipeline.

use std::fmt::Display;
use std::path::Path;

use navbake_runtime::Blob;
use serde::Deserialize;
use toml::Spanned;

use super::query::{Answer, Barred, Extras, Map, Status, Way};
use crate::read::text::{decode, line_at};
use crate::read::{limits, read_file};
use crate::{Error, Place, Result};

/// How one pinned route fared.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PinOutcome {
    /// The route's name, or else its two ends.
    pub name: String,
    /// Its line in the file.
    pub line: usize,
    /// Whether the blob does what was pinned.
    pub holds: bool,
    /// What the blob does.
    pub found: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    route: Vec<Spanned<Pin>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pin {
    name: Option<String>,
    from: End,
    to: End,
    reachable: Option<bool>,
    max_length: Option<f64>,
    max_cost: Option<f64>,
    closed: Option<Gates>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an end is a point such as [4, 0, 4], or a node's id in quotes")]
enum End {
    Point(Vec<f64>),
    Text(String),
    Number(i64),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`closed` is a list of gates' names in quotes")]
enum Gates {
    One(String),
    Many(Vec<String>),
}

/// Reads a TOML file of `[[route]]` tables, and asks the blob for each.
///
/// A route that the blob does not keep is an outcome. Only a wrong file is an error.
pub fn check_routes(blob: &Blob<'_>, path: impl AsRef<Path>) -> Result<Vec<PinOutcome>> {
    let path = path.as_ref();
    let of_file = |cause: &dyn Display| Error::input(path, Place::File, cause);
    let map = Map::new(blob).map_err(|cause| of_file(&cause))?;
    let bytes = read_file(path)?;
    limits::check("bytes", bytes.len(), limits::MAP_FILE_BYTES).map_err(|it| of_file(&it))?;
    let text = decode(&bytes);
    let file: File = toml::from_str(&text).map_err(|error| {
        let place =
            error.span().map_or(Place::File, |span| Place::Line(line_at(&text, span.start)));
        Error::input(path, place, error.message().trim())
    })?;
    if file.route.is_empty() {
        return Err(of_file(&"it pins nothing; write a [[route]] table with `from` and `to`"));
    }
    let (mut line, mut counted) = (1, 0);
    let outcome = |pin: &Spanned<Pin>| {
        line += line_at(&text[counted..], pin.span().start - counted) - 1;
        counted = pin.span().start;
        let pin = pin.get_ref();
        pin.check(&map).map_err(|cause| Error::input(path, Place::Line(line), cause))?;
        let name = pin.name.clone().unwrap_or_else(|| format!("{} to {}", pin.from, pin.to));
        let result = pin.ask(&map);
        Ok(PinOutcome { name, line, holds: result.is_ok(), found: result.unwrap_or_else(|it| it) })
    };
    file.route.iter().map(outcome).collect()
}

impl Display for End {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Point(numbers) => {
                f.write_str(&numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Text(text) => f.write_str(text),
            Self::Number(id) => id.fmt(f),
        }
    }
}

impl Pin {
    /// Refuses a pin that could never hold, or never fail.
    fn check(&self, map: &Map<'_>) -> std::result::Result<(), String> {
        for (key, limit) in [("max_length", self.max_length), ("max_cost", self.max_cost)] {
            if limit.is_some_and(|limit| !(0.0..f64::INFINITY).contains(&limit)) {
                return Err(format!("`{key}` must be a finite number, and not below 0"));
            }
            if limit.is_some() && self.reachable == Some(false) {
                return Err(format!("a route with `reachable = false` has no `{key}`"));
            }
        }
        if self.max_length.is_some() && matches!(map, Map::Routes(_)) {
            return Err("a route graph has no lengths; pin `max_cost`".into());
        }
        Ok(())
    }

    /// What the blob does: `Ok` if that is what was pinned. A node or gate that has gone fails.
    fn ask(&self, map: &Map<'_>) -> std::result::Result<String, String> {
        let gates = match &self.closed {
            Some(Gates::One(gate)) => vec![gate.clone()],
            Some(Gates::Many(gates)) => gates.clone(),
            None => Vec::new(),
        };
        let filter = Barred { gates, ..Barred::default() }.filter(map)?;
        let query = map.query(&self.from.to_string(), &self.to.to_string())?;
        let answer =
            map.under(filter.as_ref()).and_then(|map| map.answer(query, &Extras::default()));
        self.judge(&answer.map_err(|error| error.to_string())?)
    }

    fn judge(&self, answer: &Answer<'_>) -> std::result::Result<String, String> {
        let length = if let Way::Path { length, .. } = answer.way { length } else { None };
        let measures = [("length", length, self.max_length), ("cost", answer.cost, self.max_cost)];
        let found =
            measures.iter().filter_map(|&(what, value, _)| Some(format!("{what} {}", value?)));
        let found = found.collect::<Vec<_>>().join(", ");
        match (answer.status, self.reachable.unwrap_or(true)) {
            // Or a mistyped position would pass for ever as unreachable.
            (Status::OffMesh, _) => {
                return Err(format!("off the navmesh: `{}`", answer.off_mesh.join("` and `")));
            }
            (Status::Complete, true) => {}
            (Status::Complete, false) => {
                return Err(format!("it must be unreachable, but has a route of {found}"));
            }
            (_, true) => return Err("it is unreachable".into()),
            (_, false) => return Ok("unreachable".into()),
        }
        for (what, value, limit) in measures {
            // Costs of 0.1 and 0.2 must meet a limit of 0.3.
            if let (Some(value), Some(limit)) = (value, limit)
                && value > limit * (1.0 + 1e-12)
            {
                return Err(format!("its {what} is {value}, over the {limit} that is pinned"));
            }
        }
        Ok(found)
    }
}
