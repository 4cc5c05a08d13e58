//! Makes a network quicker to search, with the same values.
//!
//! A line inside a larger tuple adds no information. The line's weights speed up learning, since
//! they are updated often; after training they can be added into the tuple's weights.

use super::indexer::{TupleIndexer, parts};
use super::network::Network;
use crate::board::{Move, PlainRules, Rules, Side};

pub fn folded(network: &Network, plain: PlainRules) -> Network {
    let rules = *plain;
    let Network { shapes, indexer, .. } = network;
    let placed = shapes.iter().flat_map(|shape| shape.placements(rules));
    let cells: Vec<_> = placed.collect();
    let slides = |at: &usize| shapes[indexer.shapes[*at] as usize].slides;
    let (lines, tuples): (Vec<_>, Vec<_>) = (0..cells.len()).partition(slides);
    let (mut weights, mut is_kept) = (network.weights.clone(), vec![true; cells.len()]);

    // A tuple's mirror images share its weights, so each must absorb the line's matching image.
    let symmetries = rules.symmetries().count();
    let each_shape = tuples.chunk_by(|&one, &other| indexer.shapes[one] == indexer.shapes[other]);
    for tuple in each_shape.filter(|images| images.len() == symmetries).map(|images| images[0]) {
        let is_inside = |line: &&usize| cells[**line].iter().all(|it| cells[tuple].contains(it));
        for &line in lines.iter().filter(is_inside) {
            let image = |at| Vec::from_iter(cells[line].iter().map(|cell| cell.image(at, rules)));
            let images: Vec<_> = (0..symmetries).map(image).collect();
            if !is_kept[line] || images[1..].contains(&images[0]) {
                continue;
            }
            for &other in lines.iter().filter(|&&it| indexer.shapes[it] == indexer.shapes[line]) {
                is_kept[other] &= !images.contains(&cells[other]);
            }
            for [into, from] in weight_index_pairs(indexer, [tuple, line], &cells[tuple], rules) {
                let (own, added) = (weights[into as usize], network.weights[from as usize]);
                weights[into as usize] = [0, 1].map(|side| own[side].wrapping_add(added[side]));
            }
        }
    }
    Network { shapes: shapes.clone(), indexer: indexer.keeping(&is_kept), weights }
}

/// The weight indices of the two placements, for each way to fill `cells`.
fn weight_index_pairs(
    indexer: &TupleIndexer,
    placements: [usize; 2],
    cells: &[Move],
    rules: Rules,
) -> Vec<[u32; 2]> {
    let steps = |cell: Move, side| placements.map(|at| indexer.step(at, cell.index(rules), side));
    let with_each = |weights: &[[u32; 2]], steps: &[[u32; 2]]| -> Vec<[u32; 2]> {
        weights
            .iter()
            .flat_map(|at| steps.iter().map(|step| [at[0] + step[0], at[1] + step[1]]))
            .collect()
    };
    let mut weights = vec![placements.map(|at| indexer.starts[at])];
    for (below, stack) in parts(cells, rules) {
        let mut states = Vec::from_iter(below.map(|_| [0; 2]));
        let mut highest = vec![below.map_or([0; 2], |below| steps(below, Side::X))];
        for &cell in stack {
            states.extend(&highest);
            highest = with_each(&highest, &[steps(cell, Side::X), steps(cell, Side::O)]);
        }
        states.extend(highest);
        weights = with_each(&weights, &states);
    }
    weights
}
