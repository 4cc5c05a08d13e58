//! Searches with a narrowed window: aspiration, MTD(f) and principal variation search.

use crate::eval::Score;
use crate::search::alphabeta::score::{INFINITY, Scale, Window};

/// A quarter of the guess to each side, since evaluations differ in size, and at least 1.
pub fn window_around(guess: Score, scale: Scale) -> Window {
    let guess = scale.to_number(guess);
    let reach = (guess.abs() / 4.0).max(1.0);
    let alpha = scale.to_score(guess - reach);
    Window { alpha, beta: scale.to_score(guess + reach).max(alpha + 1) }
}

/// Aspiration: searches near a guess first, and again if the value is outside.
pub fn aspiration_search(window: Window, search: &mut dyn FnMut(Window) -> Score) -> Score {
    match search(window) {
        at_most if at_most <= window.alpha => search(Window::FULL.below(at_most + 1)),
        at_least if at_least >= window.beta => search(Window::FULL.above(at_least - 1)),
        exact => exact,
    }
}

/// MTD(f), after Plaat, Schaeffer, Pijls and de Bruin (1996): null windows that close in on the value.
pub fn mtdf(guess: Score, search: &mut dyn FnMut(Window) -> Score) -> Score {
    let (mut value, mut lower, mut upper) = (guess, -INFINITY, INFINITY);
    while lower < upper {
        let beta = value.max(lower + 1);
        value = search(Window { alpha: beta - 1, beta });
        if value < beta {
            upper = value;
        } else {
            lower = value;
        }
    }
    value
}

/// Tests a move with a null window, and searches it again if it needs an exact value.
pub fn scout(window: Window, mut search: impl FnMut(Window) -> Score) -> Score {
    let value = search(Window { beta: window.alpha + 1, ..window });
    if window.alpha < value && value < window.beta { search(window) } else { value }
}
