//! Which settings apply to which kind of input. The rest are warned of, and not recorded.

use navbake_core::plan::{Plan, SourceKind};
use navbake_core::{Progress, Settings, Warning, WarningKind};
use navbake_read::MadeFor;
use serde_json::{Map, Value};

/// In metres. No agent is this tall, so a navmesh made for one has other units.
const TALLEST: f64 = 50.0;
/// In metres. Radii that differ by less are the same.
const SAME_RADIUS: f64 = 0.01;

/// `None` is a route graph.
fn applies(key: &str, kind: Option<SourceKind>) -> bool {
    match kind {
        Some(SourceKind::Geometry) => true,
        Some(SourceKind::Polygons) if matches!(key, "climb" | "height") => true,
        Some(_) => matches!(key, "radius" | "grid_size" | "up" | "units_per_metre"),
        None => false,
    }
}

fn by_key(settings: &Settings) -> Map<String, Value> {
    serde_json::to_value(settings)
        .and_then(serde_json::from_value)
        .expect("settings are plain data")
}

/// The settings that applied, and a grid map's size, as JSON.
pub fn record(settings: &Settings, kind: SourceKind, map_size: Option<[usize; 2]>) -> Vec<u8> {
    if kind == SourceKind::Geometry {
        return serde_json::to_vec(settings).expect("settings are plain data");
    }
    let mut all = by_key(settings);
    all.retain(|key, _| applies(key, Some(kind)));
    all.extend(map_size.map(|size| ("map_size".into(), size.into())));
    Value::Object(all).to_string().into_bytes()
}

/// Warns, once, of all that the recipe asks for and this kind of input cannot give.
pub fn warn_of_the_rest(plan: &Plan, kind: Option<SourceKind>, progress: &dyn Progress) {
    let (given, default) = (by_key(&plan.settings), by_key(&Settings::default()));
    let changed = given.iter().filter(|&(key, value)| default.get(key) != Some(value));
    let changed = changed.map(|(key, _)| key).filter(|key| !applies(key, kind));
    let mut names: Vec<String> = changed.map(|key| key.replace('_', "-")).collect();
    let (is_detour, is_geometry) =
        (kind == Some(SourceKind::Detour), kind == Some(SourceKind::Geometry));
    let has = |rule: fn(&_) -> bool| plan.areas.specs().iter().any(rule);
    let rules = [
        ("materials", !is_geometry && has(|area| !area.materials.is_empty())),
        ("objects", !is_geometry && has(|area| !area.objects.is_empty())),
        ("detour_ids", !is_detour && has(|area| !area.detour_ids.is_empty())),
        ("exclude_flags", !is_detour && plan.exclude_flags != 0),
    ];
    names.extend(
        rules.iter().filter(|(_, is_unused)| *is_unused).map(|(name, _)| format!("`{name}`")),
    );
    if names.is_empty() {
        return;
    }
    let input = match kind {
        Some(SourceKind::Geometry) => "geometry",
        Some(SourceKind::Detour | SourceKind::Polygons) => "a navmesh that is already made",
        Some(SourceKind::Flat) => "a 2D map",
        None => "a route graph",
    };
    let message = format!("{} cannot apply to {input}, and had no effect", names.join(", "));
    progress.warning(Warning::new(WarningKind::UnusedSetting, message));
}

/// How far to erode ready-made polygons for the radius that was asked for.
pub fn erosion(plan: &Plan, kind: SourceKind, made_for: MadeFor, progress: &dyn Progress) -> f64 {
    let [own, height] = [made_for.radius, made_for.height].map(|it| plan.space.metres(it));
    if height > TALLEST {
        let message = format!(
            "the navmesh was made for an agent {height:.0} m high; if it is not in metres, pass \
             --units-per-metre (100 for centimetres)"
        );
        progress.warning(Warning::new(WarningKind::Conventions, message));
    }
    let extra = plan.asked_radius.map_or(0.0, |asked| asked - made_for.radius);
    let same = plan.space.units(SAME_RADIUS);
    // A grid map's reader has eroded it by the radius, rounded up.
    if extra < -same && kind != SourceKind::Flat {
        let message = format!(
            "radius cannot apply, and had no effect: the navmesh was made for a larger one, {own:.2} m"
        );
        progress.warning(Warning::new(WarningKind::UnusedSetting, message));
    }
    if extra > same { extra } else { 0.0 }
}
