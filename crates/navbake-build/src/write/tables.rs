//! The sections of the graph and its tables, which both kinds of blob have.

use navbake_core::graph::Graph;
use navbake_runtime::format::{self, Exit, NONE, Node, PADDING, TABLES, U32, tag};

use super::Writer;
use crate::grids::Grids;
use crate::tables::{Tables, Tier, write_bits};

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
        self.required(tag::NODES, &nodes(graph, grids, tables));
        self.required(tag::EXITS, exits);
        let (records, fields) = fields(grids, first_vertex, tables);
        self.required(TABLES.grids, &records);
        self.required(TABLES.fields, &fields);
        let ((levels, entries), (parents, groups)) = (rows(grids, tables), groups(&tables.tiers));
        self.required(TABLES.levels, &levels);
        self.required(tag::PARENTS, &parents);
        self.required(tag::GROUPS, &groups);
        self.required(TABLES.entries, &entries);
    }
}

/// With a sentinel.
pub(super) fn nodes<E: Copy>(graph: &Graph<E>, grids: &Grids, tables: &Tables) -> Vec<Node> {
    (graph.nodes().zip(&grids.of_node).zip(&tables.layout.slots))
        .map(|((node, &grid), slot)| {
            Node::new(graph.first_edge(node), grid, slot.first_bit, slot.is_main)
        })
        .chain([Node::new(graph.edge_count() as u32, 0, 0, false)])
        .collect()
}

pub(super) fn fields(
    grids: &Grids,
    first_vertex: impl Fn(usize) -> u32,
    tables: &Tables,
) -> (Vec<format::Grid>, Vec<u8>) {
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
    (records, fields)
}

/// The tiers, and all their entries.
pub(super) fn rows(grids: &Grids, tables: &Tables) -> (Vec<format::Level>, Vec<u8>) {
    let (mut levels, mut packed) = (Vec::new(), vec![0; PADDING]);
    for (index, (tier, entries)) in tables.tiers.iter().zip(&tables.entries).enumerate() {
        let bits = entries.iter().max().map_or(0, |most| u32::BITS - most.leading_zeros());
        levels.push(format::Level {
            first_bit: (append_bits(&mut packed, entries, bits) as u64).into(),
            first_goal: first_group(&tables.tiers, index).into(),
            radius: tier.radius.unwrap_or(NONE).into(),
            row_entries: (tier.row_entries(grids) as u32).into(),
            entry_bits: bits.into(),
        });
    }
    (levels, packed)
}

/// Adds numbers to bytes that end in padding, and gives the bit that they start at.
pub(super) fn append_bits(packed: &mut Vec<u8>, numbers: &[u32], bits: u32) -> usize {
    let first_bit = (packed.len() - PADDING) * 8;
    packed.resize(packed.len() + (numbers.len() * bits as usize).div_ceil(8), 0);
    for (place, &number) in numbers.iter().enumerate() {
        write_bits(packed, first_bit + place * bits as usize, bits, number);
    }
    first_bit
}

/// The groups of all tiers share one numbering, and nodes are not among them.
fn first_group(tiers: &[Tier], tier: usize) -> u32 {
    tiers[..tier].iter().skip(1).map(|tier| tier.goals.len() as u32).sum()
}

/// Each node's parent, and the groups.
fn groups(tiers: &[Tier]) -> (Vec<U32>, Vec<format::Group>) {
    let (mut parents, mut groups) = (Vec::new(), Vec::new());
    for (index, tier) in tiers.iter().enumerate() {
        let first_parent = first_group(tiers, index + 1);
        for goal in &tier.goals {
            let parent = goal.parent.map_or(NONE, |parent| first_parent + parent).into();
            let [x, z] = goal.centre.to_array().map(Into::into);
            match index {
                0 => parents.push(parent),
                _ => groups.push(format::Group { parent, x, z }),
            }
        }
    }
    if groups.is_empty() {
        parents.clear();
    }
    (parents, groups)
}
