//! The sections of the corner tables.

use navbake_runtime::format::{
    CORNER_TABLES, F32, NONE, PADDING, U16, U32, VERTEX_MASK, Vertex, WallCorner, corner_bits, tag,
};

use super::Writer;
use super::tables::{append_bits, fields, nodes, rows};
use crate::corners::CornerTables;

impl Writer {
    /// `rings` has each grid's vertices, and the ring entries of its polygons.
    pub(super) fn corner_tables<'a>(
        &mut self,
        CornerTables { corners, graph, grids, tables, anchors }: &CornerTables,
        rings: impl Iterator<Item = (&'a [Vertex], &'a [U16])>,
    ) {
        let (mut vertices, mut of_vertex, mut firsts) = (Vec::new(), Vec::<U32>::new(), Vec::new());
        for (places, ring) in rings {
            let mut own: Vec<Option<u32>> = Vec::new();
            for index in ring.iter().map(|entry| entry.get() & VERTEX_MASK) {
                let corner = corners.of_ring_entry[vertices.len()];
                vertices.push(&places[usize::from(index)]);
                own.resize(own.len().max(usize::from(index) + 1), None);
                // Where walls touch, a vertex does not say which side of them is meant.
                let known = own[usize::from(index)].get_or_insert(corner);
                *known = if *known == corner { corner } else { NONE };
            }
            firsts.push(of_vertex.len() as u32);
            of_vertex.extend(own.into_iter().map(|corner| U32::new(corner.unwrap_or(NONE))));
        }

        let homes = corners.all.iter().map(|it| (*vertices[it.ring_entry as usize], it.polygon));
        let records =
            nodes(graph, grids, tables).into_iter().zip(homes.chain([Default::default()]));
        let records =
            records.map(|(node, (at, polygon))| WallCorner { node, at, polygon: polygon.into() });
        self.optional(tag::CORNERS, &Vec::from_iter(records));
        let mut exits = vec![0; PADDING];
        let targets = Vec::from_iter(graph.all_edges().map(|(_, edge)| edge.target));
        append_bits(&mut exits, &targets, corner_bits(graph.node_count()));
        self.optional(tag::CORNER_EXITS, &exits);
        self.optional(tag::VERTEX_CORNERS, &of_vertex);
        let anchors = anchors.iter().map(|anchor| anchor.to_array().map(F32::new));
        self.optional(tag::ANCHORS, &Vec::from_iter(anchors));

        let ((records, fields), (levels, entries)) =
            (fields(grids, |grid| firsts[grid], tables), rows(grids, tables));
        self.optional(CORNER_TABLES.grids, &records);
        self.optional(CORNER_TABLES.fields, &fields);
        self.optional(CORNER_TABLES.levels, &levels);
        self.optional(CORNER_TABLES.entries, &entries);
    }
}
