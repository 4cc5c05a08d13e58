//! For developers: makes the repertoire, the weights and the network that `strong` has compiled in.
//!
//!     cargo run --release --example strong_data --features strong-data

fn main() -> Result<(), ttt_lab::Error> {
    ttt_lab::write_strong_data(concat!(env!("CARGO_MANIFEST_DIR"), "/src/search/strong").as_ref())
}
