//! The edge of a set of numbers.

/// Enough halvings to exhaust the precision of any bracket used here.
pub const FULL_PRECISION: u32 = 128;

/// The last point from `inside` towards `outside` at which `holds` is true.
///
/// Neither end is evaluated, so `holds` may be undefined there.
pub fn bisect(
    mut inside: f64,
    mut outside: f64,
    halvings: u32,
    holds: impl Fn(f64) -> bool,
) -> f64 {
    for _ in 0..halvings {
        let middle = inside.midpoint(outside);
        if middle == inside || middle == outside {
            break;
        }
        if holds(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}
