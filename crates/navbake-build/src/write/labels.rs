//! The sections that name and price things: areas, gates, their mixes, and links.

use navbake_runtime::format::{self, U16, U32, tag};

use super::{Frame, Writer};
use crate::mesh::{Link, Polygon};
use crate::numbering::Numbering;
use crate::patch::Area;
use crate::{Error, Recipe, Result};

impl Writer {
    /// Writes the areas, gates and classes, and each polygon's class.
    pub(super) fn classes(&mut self, polygons: &[&Polygon], recipe: &Recipe) -> Result<()> {
        // What the map file names is listed even where it holds no ground, so filters can name it.
        let mut areas = Numbering::default();
        areas.number("ground".to_owned());
        for spec in recipe.areas.iter().filter(|spec| spec.walkable) {
            areas.number(spec.name.clone());
        }
        let mut gates = Numbering::default();
        let gate_of_spec: Vec<u32> =
            recipe.gates.iter().map(|gate| gates.number(gate.name.as_str())).collect();

        let mut classes = Numbering::default();
        let mut class_of_polygon: Vec<U16> = polygons
            .iter()
            .map(|polygon| U16::new(classes.number((polygon.area, &polygon.gates[..])) as u16))
            .collect();
        Error::limit("mixes of an area and gates", classes.items().len(), 1 << 16)?;
        if classes.items().len() == 1 {
            class_of_polygon.clear();
        }
        self.section(tag::POLYGON_CLASSES, &class_of_polygon);

        let (mut records, mut class_gates) = (Vec::new(), Vec::<U32>::new());
        for &(area, specs) in classes.items() {
            let index = match area {
                Area::Plain => 0,
                Area::Spec(index) => areas.number(recipe.areas[usize::from(index)].name.clone()),
                Area::Detour(id) => areas.number(format!("area-{id}")),
            };
            let (cost, first_gate) = (recipe.price(area) as f32, class_gates.len() as u32);
            records.push(format::Class {
                cost: cost.into(),
                area: index.into(),
                first_gate: first_gate.into(),
            });
            class_gates.extend(specs.iter().map(|&spec| U32::new(gate_of_spec[spec as usize])));
        }
        records.push(format::Class {
            first_gate: (class_gates.len() as u32).into(),
            ..Default::default()
        });
        self.section(tag::CLASSES, &records);
        self.section(tag::CLASS_GATES, &class_gates);
        self.names(tag::AREA_NAMES, areas.items().iter().map(String::as_str));
        self.names(tag::GATE_NAMES, gates.items().iter().copied());
        Ok(())
    }

    /// `renumbered` gives each polygon's index in the blob.
    pub(super) fn links(
        &mut self,
        links: &[&Link],
        renumbered: &[u32],
        frame: &Frame,
        recipe: &Recipe,
    ) {
        // A kind that the settings ask for can be forbidden even on a map that has none of it.
        let mut kinds = Numbering::default();
        for (kind, limit) in
            [("drop", recipe.settings.max_drop), ("climb", recipe.settings.max_climb_up)]
        {
            if limit > 0.0 {
                kinds.number(kind);
            }
        }
        let records: Vec<format::Link> = (links.iter())
            .map(|link| format::Link {
                from: frame.vertex(link.from.position),
                to: frame.vertex(link.to.position),
                from_polygon: renumbered[link.from.polygon as usize].into(),
                to_polygon: renumbered[link.to.polygon as usize].into(),
                cost: (link.cost as f32).into(),
                kind: kinds.number(link.kind.as_str()).into(),
                id: self.text(link.id.as_deref().unwrap_or_default()),
            })
            .collect();
        self.section(tag::LINKS, &records);
        self.names(tag::KIND_NAMES, kinds.items().iter().copied());
    }
}
