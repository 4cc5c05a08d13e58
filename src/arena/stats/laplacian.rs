//! Linear systems in the Laplacian of a weighted graph, which is the information matrix of ratings.

/// The factored Laplacian of a connected graph.
pub struct Laplacian {
    /// Row `k` holds the weights from node `k` to later nodes, once earlier ones are eliminated.
    rows: Vec<Vec<f64>>,
    /// The sum of each row.
    pivots: Vec<f64>,
}

impl Laplacian {
    /// Factors the graph with these `(node, other node, positive weight)` edges.
    ///
    /// Each pivot is a sum of weights rather than a difference, so nothing cancels even when a
    /// lopsided pairing weighs many orders of magnitude less than the rest.
    pub fn new(nodes: usize, edges: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        let mut rows = vec![vec![0.0; nodes]; nodes];
        for (a, b, weight) in edges {
            rows[a.min(b)][a.max(b)] += weight;
        }
        let mut pivots = Vec::with_capacity(nodes);
        for k in 1..nodes {
            let (done, later) = rows.split_at_mut(k);
            let eliminated = &done[k - 1];
            let pivot: f64 = eliminated.iter().sum();
            for (i, row) in (k..).zip(later) {
                let share = eliminated[i] / pivot;
                for (weight, through) in row[i + 1..].iter_mut().zip(&eliminated[i + 1..]) {
                    *weight += share * through;
                }
            }
            pivots.push(pivot);
        }
        Self { rows, pivots }
    }

    /// The `x` with mean 0 for which `L x` is `values` less their mean.
    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        centre(&mut values);
        for (k, pivot) in self.pivots.iter().enumerate() {
            let share = values[k] / pivot;
            for (value, weight) in values.iter_mut().zip(&self.rows[k]) {
                *value += share * weight;
            }
        }
        // Only differences are determined, so the last node stays at 0 until the end.
        let mut x = vec![0.0; values.len()];
        for (k, pivot) in self.pivots.iter().enumerate().rev() {
            let later: f64 = self.rows[k].iter().zip(&x).map(|(weight, x)| weight * x).sum();
            x[k] = (values[k] + later) / pivot;
        }
        centre(&mut x);
        x
    }
}

fn centre(values: &mut [f64]) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    for value in values {
        *value -= mean;
    }
}
