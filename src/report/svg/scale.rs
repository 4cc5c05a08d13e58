//! An axis: its range, its round ticks, and where a value falls on it.

use super::text::{LINE, widest, width};
use crate::base::sort::SharedSort;
use crate::base::text::DecimalPlaces;

/// How an axis is laid on the picture.
#[derive(Clone, Copy)]
pub struct Span {
    /// The pixels of the low end and of the high end.
    pub from: f64,
    pub to: f64,
    pub vertical: bool,
}

pub struct AxisScale {
    log: bool,
    /// The values at the two ends; their logarithms on a log scale.
    range: (f64, f64),
    span: Span,
    pub ticks: Vec<(f64, String)>,
}

impl AxisScale {
    /// Covers every value that can be shown, with as many ticks as have room for their labels.
    pub fn new(values: &[f64], log: bool, span: Span) -> Self {
        let mut values: Vec<f64> =
            values.iter().copied().filter(|value| can_show(*value, log)).collect();
        values.shared_sort_by(f64::total_cmp);
        values.dedup();
        if values.is_empty() {
            values.push(1.0);
        }
        let (low, high) = (values[0], values[values.len() - 1]);
        let whole = values.iter().all(|value| value.fract() == 0.0);
        let build = |(low, high): (f64, f64), ticks: Vec<f64>| {
            let range = if log { (libm::log10(low), libm::log10(high)) } else { (low, high) };
            Self { log, range, span, ticks: labelled(&ticks, log) }
        };
        // For a parameter sweep such as 64, 256, 1024, put a tick at each value.
        if !span.vertical && log && whole && (2..=12).contains(&values.len()) {
            let pad = libm::pow(high / low, 0.03);
            let scale = build((low / pad, high * pad), values);
            if scale.has_room() {
                return scale;
            }
        }
        let mut scale = build((1.0, 10.0), Vec::new());
        for most in (1..=20).rev() {
            let ticks = match log {
                true => powers(low, high, most),
                false => multiples(low, high, most, whole),
            };
            scale = build((ticks[0], ticks[ticks.len() - 1]), ticks);
            if scale.has_room() {
                break;
            }
        }
        scale
    }

    /// How far a label may reach past the end of a horizontal axis.
    pub fn overhang(&self) -> f64 {
        widest(self.ticks.iter().map(|(_, label)| label)) / 2.0 + 4.0
    }

    pub fn shows(&self, value: f64) -> bool {
        can_show(value, self.log)
    }

    /// The pixel of a value, or of the nearer end if it is off the scale.
    pub fn place(&self, value: f64) -> f64 {
        let value = if self.log { libm::log10(value.max(0.0)) } else { value };
        let along = ((value - self.range.0) / (self.range.1 - self.range.0)).clamp(0.0, 1.0);
        self.span.from + along * (self.span.to - self.span.from)
    }

    fn has_room(&self) -> bool {
        self.ticks.windows(2).all(|pair| {
            let beside = (width(&pair[0].1) + width(&pair[1].1)) / 2.0 + 22.0;
            let needed = if self.span.vertical { 1.9 * LINE } else { beside };
            (self.place(pair[1].0) - self.place(pair[0].0)).abs() >= needed
        })
    }
}

fn can_show(value: f64, log: bool) -> bool {
    value.is_finite() && (value > 0.0 || !log)
}

/// Linear ticks covering `low` to `high`: about `most` steps of 1, 2 or 5 times a power of ten.
fn multiples(low: f64, high: f64, most: u32, whole: bool) -> Vec<f64> {
    let pad =
        if high - low > 1e-5_f64.max(high.abs() * 1e-9) { 0.0 } else { 1.0 + high.abs() / 1e6 };
    let (low, high) = (low - pad.floor(), high + pad.floor());
    let least = ((high - low) / f64::from(most)).max(if whole { 1.0 } else { 1e-6 });
    let unit = libm::exp10(libm::log10(least).floor());
    let step = [1.0, 2.0, 5.0].map(|size| size * unit).into_iter().find(|step| *step >= least);
    let step = step.unwrap_or(10.0 * unit);
    let (first, last) = ((low / step + 1e-9).floor() as i64, (high / step - 1e-9).ceil() as i64);
    (first..=last).map(|count| count as f64 * step).collect()
}

/// Log-scale ticks: up to about `most` powers of ten, plus 2 and 5 times each on a short range.
fn powers(low: f64, high: f64, most: u32) -> Vec<f64> {
    let first = libm::log10(low).floor() as i32;
    let last = (libm::log10(high).ceil() as i32).max(first + 1);
    let (decades, power) = ((last - first) as u32, |exponent: i32| libm::exp10(exponent.into()));
    if decades <= 2 && 3 * decades <= most {
        let within = (first..last).flat_map(|at| [1.0, 2.0, 5.0].map(|size| size * power(at)));
        return within.chain([power(last)]).collect();
    }
    let step = decades.div_ceil(most);
    (0..=decades.div_ceil(step)).map(|count| power(first + (count * step) as i32)).collect()
}

fn labelled(ticks: &[f64], log: bool) -> Vec<(f64, String)> {
    let is_extreme = |tick: &f64| *tick != 0.0 && !(0.9e-6..1e10).contains(&tick.abs());
    let scientific = ticks.iter().any(is_extreme);
    let label = |tick: f64| match tick.abs() {
        0.0 if scientific => "0".to_owned(),
        _ if scientific => {
            let text = format!("{tick:.9e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            format!("{}e{exponent}", digits.trim_end_matches('0').trim_end_matches('.'))
        }
        _ if log => DecimalPlaces::exact([tick]).write(tick),
        _ => DecimalPlaces::exact(ticks.iter().copied()).write(tick),
    };
    ticks.iter().map(|&tick| (tick, label(tick))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64], log: bool) -> Vec<String> {
        let span = Span { from: 0.0, to: 600.0, vertical: false };
        let ticks = AxisScale::new(values, log, span).ticks;
        ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn whole_values_get_whole_ticks() {
        assert_eq!(labels(&[1.0, 3.0], false), ["1", "2", "3"]);
        assert_eq!(labels(&[4.0], false), ["3", "4", "5"]);
    }

    #[test]
    fn ticks_have_even_decimals() {
        assert_eq!(labels(&[0.0, 0.95], false)[..2], ["0.0", "0.1"]);
    }

    #[test]
    fn a_log_scale_passes_over_what_it_cannot_show() {
        let values = [0.0, f64::NAN, f64::INFINITY, 1.5, 900.0];
        assert_eq!(labels(&values, true), ["1", "10", "100", "1,000"]);
    }
}
