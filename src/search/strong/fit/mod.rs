//! Fits the weights and the network by self-play, from nothing.

mod adam;
#[cfg(feature = "strong-data")]
mod data;
mod network;
mod repertoire;
mod self_play;
mod weights;

#[cfg(feature = "strong-data")]
pub use data::write_data;
#[cfg(test)]
pub use {network::fit_network, weights::fit_weights};

/// How long a fit runs.
#[derive(Clone, Copy)]
pub struct FitSchedule {
    pub rounds: usize,
    /// The search's node budget per move.
    pub nodes: u64,
}
