//! A small neural network that judges positions and moves, on free boards where five in a row win.
//!
//! An empty cell adds up a vector for the pattern of each of its four lines, and clips the sum: that
//! is its activity. The activities of all cells, added up, feed one hidden layer. This gives the
//! position's worth, and a taste, whose product with a cell's activity is the promise of a move there.
//! The plan is a much reduced form of that in Jin, Duan and Hang, "Rapfi: Distilling Efficient Neural
//! Network for the Game of Gomoku" (2025).
//!
//! `network.bin` holds the [`Parameters`] as little-endian 16-bit numbers.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};

use super::pattern::{PATTERNS, VIEWS, VIEWS_OF_PATTERN};

/// A cell's activity has so many lanes for each side, X's first.
pub const HALF: usize = 32;
pub const LANES: usize = 2 * HALF;
pub const HIDDEN: usize = 32;

/// So many make 1 in an activity.
pub const ONE: f32 = 128.0;
/// Low enough that the cells which one move changes add up within 16 bits.
pub const MAX_ACTIVITY: i16 = 511;
/// Brings the sum of activities near 1.
pub const POOLING: f32 = 1.0 / 16.0;
/// So many make 1 in `network.bin`.
const STORED_ONE: f32 = 4096.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Parameters {
    /// What a side's view adds to its own lanes, and then to the other side's.
    pub views: [[f32; LANES]; VIEWS],
    pub head: Head,
}

/// The layers after the sum of activities. Here the lanes of the side to move come first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    pub inputs: [[f32; HIDDEN]; LANES],
    pub biases: [f32; HIDDEN],
    pub worths: [f32; HIDDEN],
    pub tastes: [[f32; LANES]; HIDDEN],
    pub default_taste: [f32; LANES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Activity(pub [i16; LANES]);

pub struct StrongNetwork {
    /// By pattern, what it adds to an activity.
    pub patterns: Box<[Activity; PATTERNS]>,
    pub head: Head,
}

impl Parameters {
    #[cfg(any(feature = "strong-data", test))]
    pub fn stored(&self) -> Vec<u8> {
        let numbers: &[f32] = bytemuck::cast_slice(std::slice::from_ref(self));
        numbers.iter().flat_map(|it| ((it * STORED_ONE).round() as i16).to_le_bytes()).collect()
    }

    pub fn from_stored(bytes: &[u8]) -> Box<Self> {
        let mut parameters = bytemuck::zeroed_box::<Self>();
        let numbers: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut *parameters));
        for (number, &bytes) in numbers.iter_mut().zip(bytes.as_chunks().0) {
            *number = f32::from(i16::from_le_bytes(bytes)) / STORED_ONE;
        }
        parameters
    }
}

impl StrongNetwork {
    pub fn fitted() -> Arc<Self> {
        static FITTED: LazyLock<Arc<StrongNetwork>> = LazyLock::new(|| {
            Arc::new(StrongNetwork::new(&Parameters::from_stored(include_bytes!("network.bin"))))
        });
        FITTED.clone()
    }

    #[inline(always)]
    pub fn new(parameters: &Parameters) -> Self {
        let mut patterns = bytemuck::zeroed_box::<[Activity; PATTERNS]>();
        for (added, views) in patterns.iter_mut().zip(&*VIEWS_OF_PATTERN) {
            let [x, o] = views.map(|view| &parameters.views[usize::from(view)]);
            for ((added, x), o) in added.0.iter_mut().zip(x).zip(facing(1, *o)) {
                *added = ((x + o) * ONE).round_ties_even() as i16;
            }
        }
        Self { patterns, head: parameters.head }
    }

    #[inline(always)]
    pub fn activity(&self, patterns: [u16; 4]) -> Activity {
        let [a, b, c, d] = patterns.map(|it| &self.patterns[usize::from(it) % PATTERNS].0);
        let mut activity = Activity::zeroed();
        for (at, lane) in activity.0.iter_mut().enumerate() {
            let sum = a[at].wrapping_add(b[at]).wrapping_add(c[at]).wrapping_add(d[at]);
            *lane = sum.clamp(0, MAX_ACTIVITY);
        }
        activity
    }
}

// Sums are taken in a fixed order and never fused, so that every machine agrees.
impl Head {
    #[inline(always)]
    pub fn hidden(&self, pooled: &[f32; LANES]) -> [f32; HIDDEN] {
        let mut hidden = self.biases;
        for (inputs, &lane) in self.inputs.iter().zip(pooled) {
            add_scaled(&mut hidden, inputs, lane);
        }
        hidden.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
        hidden
    }

    /// The expected result is tanh of it.
    #[inline(always)]
    pub fn worth(&self, hidden: &[f32; HIDDEN]) -> f32 {
        dot(&self.worths, hidden)
    }

    #[inline(always)]
    pub fn taste(&self, hidden: &[f32; HIDDEN]) -> [f32; LANES] {
        let mut taste = self.default_taste;
        for (tastes, &unit) in self.tastes.iter().zip(hidden) {
            add_scaled(&mut taste, tastes, unit);
        }
        taste
    }
}

/// Turns lanes with X's first into lanes with `side`'s first, or back.
#[inline(always)]
pub fn facing<T: Copy>(side: usize, mut lanes: [T; LANES]) -> [T; LANES] {
    if side == 1 {
        let (first, second) = lanes.split_at_mut(HALF);
        first.swap_with_slice(second);
    }
    lanes
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f32; N], added: &[f32; N], scale: f32) {
    for at in 0..N {
        sum[at] += added[at] * scale;
    }
}

#[inline(always)]
pub fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        for at in 0..8 {
            sums[at] += one[at] * other[at];
        }
    }
    sums.iter().sum()
}
