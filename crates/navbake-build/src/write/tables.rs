//! The sections of the graph and its tables, which both kinds of blob have.

use navbake_core::graph::Graph;
use navbake_runtime::format::{self, Exit, NONE, Node, PADDING, U32, tag};

use super::Writer;
use crate::grids::Grids;
use crate::tables::{Tables, write_bits};

impl Writer {
    /// `exits` has the graph's edges in order, and `first_vertex` gives each grid's.
    pub(super) fn tables<E: Copy>(
        &mut self,
        graph: &Graph<E>,
        exits: &[Exit],
        grids: &Grids,
        first_vertex: impl Fn(usize) -> u32,
        tables: &Tables,
    ) {
        let nodes: Vec<Node> = (graph.nodes().zip(&grids.of_node).zip(&tables.layout.slots))
            .map(|((node, &grid), slot)| {
                Node::new(graph.first_edge(node), grid, slot.first_bit, slot.is_main)
            })
            .chain([Node::new(graph.edge_count() as u32, 0, 0, false)])
            .collect();
        self.required(tag::NODES, &nodes);
        self.required(tag::EXITS, exits);

        let (mut records, mut fields) = (Vec::new(), Vec::new());
        for (grid, square) in grids.squares.iter().enumerate() {
            records.push(format::Grid {
                first_field_byte: (fields.len() as u32).into(),
                field_bytes: (tables.layout.field_bytes[grid] as u32).into(),
                first_vertex: first_vertex(grid).into(),
                x: square.x.into(),
                z: square.y.into(),
            });
            fields.extend_from_slice(&tables.fields[grid].bytes);
        }
        fields.extend([0; PADDING]);
        self.required(tag::GRIDS, &records);
        self.required(tag::FIELDS, &fields);
        self.tiers(grids, tables);
    }

    fn tiers(&mut self, grids: &Grids, tables: &Tables) {
        let (mut tiers, mut packed) = (Vec::new(), vec![0; PADDING]);
        let (mut parents, mut groups) = (Vec::<U32>::new(), Vec::new());
        for (index, (tier, entries)) in tables.tiers.iter().zip(&tables.entries).enumerate() {
            let bits = entries.iter().max().map_or(0, |most| u32::BITS - most.leading_zeros());
            let first_bit = (packed.len() - PADDING) * 8;
            packed.resize(packed.len() + (entries.len() * bits as usize).div_ceil(8), 0);
            for (place, &entry) in entries.iter().enumerate() {
                write_bits(&mut packed, first_bit + place * bits as usize, bits, entry);
            }
            tiers.push(format::Level {
                first_bit: (first_bit as u64).into(),
                first_goal: (groups.len() as u32).into(),
                radius: tier.radius.unwrap_or(NONE).into(),
                row_entries: (tier.row_entries(grids) as u32).into(),
                entry_bits: bits.into(),
            });

            // The groups of all tiers share one numbering, and nodes are not among them.
            let first_parent = if index == 0 { 0 } else { groups.len() + tier.goals.len() } as u32;
            for goal in &tier.goals {
                let parent = goal.parent.map_or(NONE, |parent| first_parent + parent).into();
                match index {
                    0 => parents.push(parent),
                    _ => groups.push(format::Group {
                        parent,
                        x: goal.centre.x.into(),
                        z: goal.centre.y.into(),
                    }),
                }
            }
        }
        if groups.is_empty() {
            parents.clear();
        }
        self.required(tag::LEVELS, &tiers);
        self.required(tag::PARENTS, &parents);
        self.required(tag::GROUPS, &groups);
        self.required(tag::ENTRIES, &packed);
    }
}
