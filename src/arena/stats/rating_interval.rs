//! 95% intervals for Bradley-Terry strengths.
//!
//! In large samples these are the intervals of the sandwich covariance, each pairing having the
//! variance of its likeliest distribution at the fitted score. Used directly, that covariance is 0
//! when every game is drawn, and too small on one side when results are lopsided. So, as for a
//! single pairing, each end is found by a score test that takes the variances at that end.

use super::counts::Interval;
use super::design_effect::DesignEffects;
use super::functions::{Z_95, bisect};
use super::rating_fit::{RatedPairing, information};

/// The interval for each of the fitted `strengths`, in log-odds. Each is measured from the strength
/// of the `anchor`, or without one from the mean.
pub fn intervals(
    links: &[RatedPairing],
    strengths: &[f64],
    anchor: Option<usize>,
) -> Vec<Interval> {
    let matrix = information(links, strengths);
    let at_fit = |link| {
        let lead = RatedPairing::gap(link, strengths);
        let (surplus, information) = (link.surplus(lead), link.information(lead));
        FittedPairing { link, lead, surplus, information, variance: link.variance(lead) }
    };
    let fitted: Vec<FittedPairing> = links.iter().map(at_fit).collect();
    let design_effects = DesignEffects::new(strengths.len(), links);
    let interval = |(agent, &strength): (usize, &f64)| {
        if anchor == Some(agent) {
            return Interval { low: strength, high: strength };
        }
        let mut contrast = vec![0.0; strengths.len()];
        contrast[agent] = 1.0;
        anchor.into_iter().for_each(|anchor| contrast[anchor] = -1.0);
        let influence = matrix.solve(contrast);
        let variance = influence[agent] - anchor.map_or(0.0, |anchor| influence[anchor]);
        let [low, high] = ends(&fitted, &influence, variance, design_effects.of(&influence));
        Interval { low: strength + low, high: strength + high }
    };
    strengths.iter().enumerate().map(interval).collect()
}

/// A pairing with its statistics at the fitted strengths.
struct FittedPairing<'a> {
    link: &'a RatedPairing<'a>,
    lead: f64,
    surplus: f64,
    information: f64,
    variance: f64,
}

/// How far a rating's interval reaches below it and above it. The strengths are moved along the
/// line that changes the rating at the least loss of likelihood.
///
/// `influence` is the inverse of the information matrix times the rating's contrast, and `variance`
/// is the rating's variance in the model, which has no draws and no shared openings.
fn ends(
    fitted: &[FittedPairing],
    influence: &[f64],
    variance: f64,
    design_effect: f64,
) -> [f64; 2] {
    /// A pairing is minor if its share of the information is below this over the agent count.
    const MINOR_SHARE: f64 = 0.02;
    const MAX_DOUBLINGS: usize = 64;
    const HALVINGS: u32 = 20;

    // Minor pairings are held at their fitted values, or the cost would grow with the cube of the
    // number of agents.
    let threshold = 1.0 / variance * MINOR_SHARE / influence.len() as f64;
    let (mut major, mut minor_information, mut minor_variance) = (Vec::new(), 0.0, 0.0);
    for pairing in fitted {
        // The change in the pairing's lead as the rating moves by 1.
        let rate = pairing.link.gap(influence) / variance;
        let information = rate * rate * pairing.information;
        if information >= threshold {
            major.push((pairing, rate));
        } else {
            minor_information += information;
            minor_variance += rate * rate * pairing.variance;
        }
    }
    let is_plausible = |shift: f64| {
        let (mut surplus, mut variance) = (-shift * minor_information, minor_variance);
        for &(pairing, rate) in &major {
            let lead = pairing.lead + shift * rate;
            surplus += rate * (pairing.link.surplus(lead) - pairing.surplus);
            variance += rate * rate * pairing.link.variance(lead);
        }
        surplus * surplus <= Z_95 * Z_95 * variance * design_effect
    };
    [-1.0, 1.0].map(|sign| {
        // Start with a small bracket: with little information, one standard error overshoots far.
        let (mut inside, mut outside) = (0.0, sign * variance.sqrt().min(1.0));
        for _ in 0..MAX_DOUBLINGS {
            if !is_plausible(outside) {
                break;
            }
            (inside, outside) = (outside, 2.0 * outside);
        }
        bisect(inside, outside, HALVINGS, is_plausible)
    })
}
