//! The value axis of a chart, and how its numbers are written.

pub struct Scale {
    low: f64,
    step: f64,
    steps: usize,
}

impl Scale {
    /// About five round steps that cover the values.
    pub fn covering(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = match high - low {
            span if span > 0.0 && span.is_finite() => (low, high),
            0.0 if low != 0.0 => (low.min(0.0), high.max(0.0)),
            _ => (0.0, 1.0),
        };
        let rough = (high - low) / 6.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power;
        let first = (low / step).floor();
        Self { low: first * step, step, steps: (((high / step).ceil() - first) as usize).clamp(1, 10) }
    }

    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|index| self.low + self.step * index as f64)
    }

    /// From 0 at the low end to 1 at the high end.
    pub fn share(&self, value: f64) -> f32 {
        ((value - self.low) / (self.step * self.steps as f64)).clamp(0.0, 1.0) as f32
    }
}

/// Follows the first section of an Excel format: its decimals, thousands, scaling commas, percent and text.
pub fn formatted(value: f64, format: Option<&str>) -> String {
    let is_digit = |letter: char| letter == '0' || letter == '#';
    let section = format.and_then(|format| format.split(';').next()).unwrap_or("");
    let (Some(start), Some(end)) = (section.find(is_digit), section.rfind(is_digit)) else {
        let decimals = (2.0 - value.abs().max(1e-9).log10().floor()).clamp(2.0, 8.0) as usize;
        let text = digits(value, decimals, true);
        return text.trim_end_matches('0').trim_end_matches('.').to_owned();
    };
    let (pattern, after) = (&section[start..=end], &section[end + 1..]);
    let suffix = after.trim_start_matches(',');
    let scale = if section.contains('%') { 100.0 } else { 1.0 } / 1000_f64.powi((after.len() - suffix.len()) as i32);
    let decimals = pattern.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(10));
    let number = digits(value * scale, decimals, pattern.contains(','));
    let (sign, number) = number.strip_prefix('-').map_or(("", number.as_str()), |number| ("-", number));
    format!("{sign}{}{number}{suffix}", &section[..start])
        .replace("[$", "")
        .replace("_)", "")
        .replace(['"', '\\', ']'], "")
}

fn digits(value: f64, decimals: usize, grouped: bool) -> String {
    let mut text = format!("{:.decimals$}", value.abs());
    let whole = text.find('.').unwrap_or(text.len());
    for at in (1..whole).rev().filter(|at| grouped && (whole - at).is_multiple_of(3)) {
        text.insert(at, ',');
    }
    if value < 0.0 && text.contains(|digit| matches!(digit, '1'..='9')) { format!("-{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::formatted;

    #[test]
    fn numbers_follow_their_format() {
        let cases = [
            (-1234.5, Some("$#,##0.00"), "-$1,234.50"),
            (0.256, Some("0.0%"), "25.6%"),
            (2_500_000.0, Some("0.0,,\" m\""), "2.5 m"),
            (0.1 + 0.2, None, "0.3"),
            (120_000.0, None, "120,000"),
            (-1e-17, None, "0"),
        ];
        for (value, format, text) in cases {
            assert_eq!(formatted(value, format), text);
        }
    }
}
