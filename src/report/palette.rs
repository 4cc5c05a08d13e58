//! Colours as `0xRRGGBB`, with markers and dashes so that colour is never the only difference.

pub const BLUE: u32 = 0x0072B2;
pub const ORANGE: u32 = 0xE69F00;
pub const GREEN: u32 = 0x009E73;
pub const VERMILION: u32 = 0xD55E00;

/// Okabe and Ito's set for colour-blind readers, without its yellow, which fades on white.
const COLOURS: [u32; 7] = [BLUE, ORANGE, GREEN, 0xCC79A7, 0x56B4E9, VERMILION, 0x555555];
const MARKERS: [Marker; 6] = [
    Marker::Circle,
    Marker::Square,
    Marker::Triangle,
    Marker::Diamond,
    Marker::Cross,
    Marker::Plus,
];

/// The colour of a series of shares: wins, draws, then losses.
pub fn share_colour(series: usize) -> u32 {
    [BLUE, 0xD9D9D9, ORANGE][series % 3]
}

#[derive(Clone, Copy)]
pub enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
    Cross,
    Plus,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub colour: u32,
    pub marker: Marker,
    pub dashed: bool,
}

impl Style {
    /// The style of series number `series`. The first 12 styles differ even without colour, and the
    /// first 84 differ in some way.
    pub fn of(series: usize) -> Self {
        Self {
            colour: COLOURS[series % COLOURS.len()],
            marker: MARKERS[series % MARKERS.len()],
            dashed: series / MARKERS.len() % 2 == 1,
        }
    }
}

/// A heat map's colours at its bottom, middle and top.
pub fn ramp(diverging: bool) -> [u32; 3] {
    if diverging { [0x943500, 0xF7F7F7, 0x08589E] } else { [0xF7FBFF, 0x9ECAE1, 0x08589E] }
}

/// The colour of `ramp` at a place from 0 to 1.
pub fn shade(ramp: [u32; 3], place: f64) -> u32 {
    let half = usize::from(place > 0.5);
    let along = (2.0 * place - half as f64).clamp(0.0, 1.0);
    let [from, to] = [ramp[half], ramp[half + 1]].map(u32::to_be_bytes);
    let mix = |at: usize| f64::from(from[at]) * (1.0 - along) + f64::from(to[at]) * along;
    u32::from_be_bytes([0, 1, 2, 3].map(|at| mix(at).round() as u8))
}

/// A lighter `colour`, against which an error bar shows.
pub fn tint(colour: u32) -> u32 {
    shade([colour, 0xFFFFFF, 0xFFFFFF], 0.15)
}

/// Black or white, whichever is easier to read on `background`.
pub fn ink_on(background: u32) -> u32 {
    if contrast(0xFFFFFF, background) > contrast(0, background) { 0xFFFFFF } else { 0 }
}

/// The contrast ratio, from 1 to 21, as the Web Content Accessibility Guidelines define it.
fn contrast(one: u32, other: u32) -> f64 {
    let linear = |channel: u8| match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::pow((light + 0.055) / 1.055, 2.4),
    };
    let [one, other] = [one, other].map(|colour| {
        let [_, red, green, blue] = colour.to_be_bytes().map(linear);
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    });
    (one / other).max(other / one)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_on_any_cell_has_the_contrast_that_the_guidelines_ask() {
        // #767676 is the lightest grey that meets WCAG's 4.5:1 contrast on white.
        assert!(contrast(0x767676, 0xFFFFFF) > 4.5 && contrast(0x777777, 0xFFFFFF) < 4.5);
        for colours in [ramp(true), ramp(false)] {
            let cells = (0..=100).map(|step| shade(colours, f64::from(step) / 100.0));
            assert!(cells.into_iter().all(|cell| contrast(ink_on(cell), cell) >= 4.5));
        }
    }
}
