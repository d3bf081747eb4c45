//! The few words that citations add to a report, in its language. The translations are model-written.

use deskhand_office_core::language::EastAsian;
use deskhand_office_core::text::is_east_asian;

pub struct Wording {
    pub is_chinese: bool,
    pub heading: &'static str,
    pub unverified: &'static str,
    /// What `unverified` means.
    pub explanation: &'static str,
    /// Stands for the reference of a number that no source has.
    pub no_source: &'static str,
}

pub static ALL: [Wording; 3] = [
    Wording {
        is_chinese: false,
        heading: "Sources",
        unverified: "unverified",
        explanation: "“Unverified” marks a claim for which no support was found in the cited source.",
        no_source: "No source has this number.",
    },
    Wording {
        is_chinese: true,
        heading: "参考文献",
        unverified: "未核实",
        explanation: "“未核实”表示未能在所引来源中找到该说法的依据。",
        no_source: "没有此编号的来源。",
    },
    Wording {
        is_chinese: true,
        heading: "參考文獻",
        unverified: "未核實",
        explanation: "「未核實」表示未能在所引來源中找到該說法的依據。",
        no_source: "沒有此編號的來源。",
    },
];

impl Wording {
    pub fn of(text: &str, language: Option<&str>) -> &'static Self {
        let found = match language {
            Some(tag) => EastAsian::from_tag(tag),
            None => is_mostly_wide(text).then(|| EastAsian::detect(text).unwrap_or(EastAsian::Simplified)),
        };
        match found {
            Some(EastAsian::Simplified) => &ALL[1],
            Some(EastAsian::Traditional) => &ALL[2],
            _ => &ALL[0],
        }
    }
}

/// One character says about as much as three letters.
fn is_mostly_wide(text: &str) -> bool {
    let (wide, narrow): (Vec<char>, _) =
        text.chars().filter(|it| it.is_alphabetic()).partition(|it| is_east_asian(*it));
    wide.len() * 3 > narrow.len()
}
