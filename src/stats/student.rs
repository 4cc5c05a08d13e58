//! Student's interval for the mean of a few measurements.

use std::f64::consts::FRAC_PI_2;

use super::bisect::{FULL_PRECISION, bisect};

/// The mean, and the half-width of its 95% interval; `None` for fewer than two values.
pub fn mean_interval(values: &[f64]) -> Option<(f64, f64)> {
    let (count, freedom) = (values.len() as f64, values.len().checked_sub(1).filter(|&it| it > 0)?);
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    Some((mean, critical_value(freedom) * (squares / freedom as f64 / count).sqrt()))
}

/// 95% of Student's distribution lies between this and its negative.
fn critical_value(freedom: usize) -> f64 {
    // With t = sqrt(freedom) * tan(angle), the density of the angle is cos^(freedom - 1).
    let whole = cosine_integral(freedom - 1, FRAC_PI_2);
    let is_inside = |angle| cosine_integral(freedom - 1, angle) < 0.95 * whole;
    (freedom as f64).sqrt() * libm::tan(bisect(0.0, FRAC_PI_2, FULL_PRECISION, is_inside))
}

/// Of cos^power from 0 to `angle`, by the reduction formula.
fn cosine_integral(power: usize, angle: f64) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let first = if power.is_multiple_of(2) { angle } else { sine };
    let powers = (2 + power % 2..=power).step_by(2).map(|power| power as f64);
    powers.fold(first, |lower, n| (libm::pow(cosine, n - 1.0) * sine + (n - 1.0) * lower) / n)
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, StudentsT};

    use super::*;

    #[test]
    fn critical_values_are_those_of_another_library() {
        for freedom in [1, 2, 3, 4, 9, 30, 99] {
            let expected = StudentsT::new(0.0, 1.0, freedom as f64).unwrap().inverse_cdf(0.975);
            assert!((critical_value(freedom) - expected).abs() < 1e-6, "{freedom}");
        }
        let (mean, margin) = mean_interval(&[1.0, 2.0, 3.0]).unwrap();
        assert!(mean == 2.0 && (margin - 2.4841).abs() < 1e-4 && mean_interval(&[1.0]).is_none());
    }
}
