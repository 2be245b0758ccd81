//! Shut gates, and the areas and link kinds that an agent keeps off.

use super::{AreaId, Navmesh};
use crate::QueryError;
use crate::error::Result;
use crate::names::Names;
use crate::tables::Step;

/// What one game instance has shut, or one kind of agent may not use. It takes a byte for each
/// gate, area and link kind, and any number of filters share one blob.
///
/// Barred ground cannot be entered. An agent that already stands on it may walk off it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Filter {
    stamp: u32,
    shut_gates: Vec<bool>,
    forbidden_areas: Vec<bool>,
    forbidden_kinds: Vec<bool>,
    /// Follows from the gates and the areas.
    barred_classes: Vec<bool>,
    bars_anything: bool,
    search_budget: u32,
}

impl Filter {
    /// A filter for this navmesh with every gate open, nothing forbidden and no limit on searches.
    pub fn new(mesh: &Navmesh<'_>) -> Self {
        Self {
            stamp: mesh.stamp,
            shut_gates: vec![false; mesh.gate_names.len()],
            forbidden_areas: vec![false; mesh.area_names.len()],
            forbidden_kinds: vec![false; mesh.kind_names.len()],
            barred_classes: vec![false; mesh.classes.len().saturating_sub(1)],
            bars_anything: false,
            search_budget: u32::MAX,
        }
    }

    /// Shuts or opens a gate.
    pub fn shut_gate(&mut self, mesh: &Navmesh<'_>, name: &str, shut: bool) -> Result<()> {
        self.set(mesh, |filter| &mut filter.shut_gates, mesh.gate_names, name, shut)
    }

    /// Forbids or allows an area.
    pub fn forbid_area(&mut self, mesh: &Navmesh<'_>, name: &str, forbidden: bool) -> Result<()> {
        self.set(mesh, |filter| &mut filter.forbidden_areas, mesh.area_names, name, forbidden)
    }

    /// Forbids or allows the links of a kind.
    pub fn forbid_link_kind(
        &mut self,
        mesh: &Navmesh<'_>,
        kind: &str,
        forbidden: bool,
    ) -> Result<()> {
        self.set(mesh, |filter| &mut filter.forbidden_kinds, mesh.kind_names, kind, forbidden)
    }

    /// Sets how many polygons a query may search when the filter bars the tables' route.
    pub fn set_search_budget(&mut self, polygons: u32) {
        self.search_budget = polygons;
    }

    pub(super) fn search_budget(&self) -> u32 {
        self.search_budget
    }

    fn set(
        &mut self,
        mesh: &Navmesh<'_>,
        flags: fn(&mut Self) -> &mut Vec<bool>,
        names: Names<'_>,
        name: &str,
        value: bool,
    ) -> Result<()> {
        self.check(mesh)?;
        let flag = names.find(name).and_then(|index| flags(self).get_mut(index));
        *flag.ok_or(QueryError::UnknownName)? = value;
        for (index, (barred, class)) in self.barred_classes.iter_mut().zip(mesh.classes).enumerate()
        {
            *barred = is_set(&self.forbidden_areas, class.area.get() as usize)
                || mesh.class_gates(index).any(|gate| is_set(&self.shut_gates, gate as usize));
        }
        self.bars_anything =
            self.barred_classes.contains(&true) || self.forbidden_kinds.contains(&true);
        Ok(())
    }

    fn check(&self, mesh: &Navmesh<'_>) -> Result<()> {
        (self.stamp == mesh.stamp).then_some(()).ok_or(QueryError::StaleHandle)
    }
}

#[inline]
fn is_set(flags: &[bool], index: usize) -> bool {
    flags.get(index) == Some(&true)
}

impl<'a> Navmesh<'a> {
    /// The same navmesh, with every query respecting `filter`.
    pub fn with_filter(self, filter: &'a Filter) -> Result<Self> {
        filter.check(&self)?;
        Ok(Self { filter: filter.bars_anything.then_some(filter), ..self })
    }

    pub(super) fn unfiltered(self) -> Self {
        Self { filter: None, ..self }
    }

    #[inline]
    pub(super) fn is_barred(&self, polygon: u32) -> bool {
        self.filter.is_some_and(|filter| is_set(&filter.barred_classes, self.class_index(polygon)))
    }

    #[inline]
    pub(super) fn may_enter(&self, from: u32, to: u32) -> bool {
        !self.is_barred(to) || self.is_no_more_barred(from, to)
    }

    /// Whether all that bars `to` bars `from` too, so that the move is part of a way out.
    #[cold]
    fn is_no_more_barred(&self, from: u32, to: u32) -> bool {
        let Some(filter) = self.filter else { return true };
        let [AreaId(old), AreaId(new)] = [from, to].map(|polygon| self.area_id(polygon));
        let gates = |polygon| self.class_gates(self.class_index(polygon));
        let mut shut = gates(to).filter(|&gate| is_set(&filter.shut_gates, gate as usize));
        // Both lists are in the map file's order, so one pass compares them.
        let mut behind = gates(from);
        (old == new || !is_set(&filter.forbidden_areas, new as usize))
            && shut.all(|gate| behind.any(|other| other == gate))
    }

    #[inline]
    pub(super) fn may_take(&self, step: &Step) -> bool {
        let Some(filter) = self.filter else { return true };
        let link = step.exit.link().and_then(|link| self.links.get(link as usize));
        !link.is_some_and(|link| is_set(&filter.forbidden_kinds, link.kind.get() as usize))
            && self.may_enter(step.from, step.exit.target())
    }
}
