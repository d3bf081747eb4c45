//! The headings under which conversations are listed.

use super::catalogue::t;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    Today,
    Yesterday,
    Week,
    Month,
    Older,
}

impl Period {
    /// `midnight_ms` is when today began for the user.
    pub fn of(at_ms: u64, midnight_ms: u64) -> Self {
        match midnight_ms.saturating_sub(at_ms).div_ceil(DAY_MS) {
            0 => Self::Today,
            1 => Self::Yesterday,
            2..=7 => Self::Week,
            8..=30 => Self::Month,
            _ => Self::Older,
        }
    }

    pub fn heading(self) -> String {
        match self {
            Self::Today => t("period-today"),
            Self::Yesterday => t("period-yesterday"),
            Self::Week => t("period-week"),
            Self::Month => t("period-month"),
            Self::Older => t("period-older"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_turn_at_midnight() {
        let midnight = 100 * DAY_MS;
        for (at, period) in [
            (midnight + 2 * DAY_MS, Period::Today),
            (midnight, Period::Today),
            (midnight - 1, Period::Yesterday),
            (midnight - DAY_MS, Period::Yesterday),
            (midnight - DAY_MS - 1, Period::Week),
            (midnight - 7 * DAY_MS - 1, Period::Month),
            (midnight - 30 * DAY_MS - 1, Period::Older),
        ] {
            assert_eq!(Period::of(at, midnight), period, "{at}");
        }
    }
}
