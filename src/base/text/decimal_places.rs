//! One number of decimals for a whole column, so that its decimal points line up.

use super::units::{decimal, grouped};

/// The most decimals shown, which matches the CSV files.
const MAX_DECIMALS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct DecimalPlaces(usize);

impl DecimalPlaces {
    /// The fewest decimals that show every value as precisely as a CSV file does.
    pub fn exact(values: impl IntoIterator<Item = f64>) -> Self {
        let places = |value| decimal(value).split_once('.').map_or(0, |(_, digits)| digits.len());
        Self(values.into_iter().map(places).max().unwrap_or(0))
    }

    /// Enough decimals for three significant digits of the largest value. If no value is negative,
    /// small values count too: a proportion that a CSV file distinguishes from 0 or 1 is not
    /// rounded to either, and any other amount keeps two digits.
    pub fn rounded(values: impl IntoIterator<Item = f64>) -> Self {
        Self::rounded_for(&mut values.into_iter())
    }

    fn rounded_for(values: &mut dyn Iterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
        let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        let to_reach = |size: f64, least: f64| {
            let reaches = |&places: &usize| size * libm::exp10(places as f64) >= least;
            (0..=MAX_DECIMALS).find(reaches).unwrap_or(if size >= 5e-7 { MAX_DECIMALS } else { 0 })
        };
        let is_signed = values.iter().any(|value| *value < 0.0);
        let for_itself = |&value: &f64| match largest {
            _ if is_signed => 0,
            ..=1.0 => to_reach(value.min(1.0 - value), 0.51).max(3),
            _ => to_reach(value, 10.0),
        };
        let wanted = values.iter().map(for_itself).fold(to_reach(largest, 100.0), usize::max);
        let loses_nothing = |&places: &usize| {
            let mut scaled = values.iter().map(|value| value * libm::exp10(places as f64));
            scaled.all(|value| (value - value.round()).abs() < 1e-12)
        };
        Self((0..wanted).find(loses_nothing).unwrap_or(wanted))
    }

    /// The spreadsheet number format with this many decimals.
    pub fn pattern(self) -> String {
        format!("{:.*}", self.0, 0.0)
    }

    /// Formats `value` with its thousands grouped, and never as `-0`.
    pub fn write(self, value: f64) -> String {
        if value.abs() >= 1e15 {
            return format!("{value:.2e}");
        }
        let digits = format!("{:.*}", self.0, value.abs());
        let is_negative = value < 0.0 && digits.contains(|digit| digit > '0');
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        let whole = whole.parse().map_or(whole.to_owned(), grouped);
        format!("{}{whole}{fraction}", if is_negative { "-" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_rounded_evenly_and_hides_no_rare_event() {
        for (values, expected) in [
            ([0.5, 0.58492, 1.0], ["0.500", "0.585", "1.000"]),
            ([0.5, 0.9998, 0.0], ["0.5000", "0.9998", "0.0000"]),
            ([0.5, 0.999_999_9, 0.0], ["0.500", "1.000", "0.000"]),
            ([0.0005, 0.25, 0.0], ["0.0005", "0.2500", "0.0000"]),
            ([-1234.56, -0.3, 7.6], ["-1,235", "0", "8"]),
            ([0.0123, 150.0, 3.0], ["0.012", "150.000", "3.000"]),
            ([0.1, 0.25, 0.0], ["0.10", "0.25", "0.00"]),
        ] {
            assert_eq!(values.map(|value| DecimalPlaces::rounded(values).write(value)), expected);
        }
    }
}
