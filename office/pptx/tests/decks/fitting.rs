use deskhand_office_testing::assert_has;

use crate::{deck, slide, text};

#[test]
fn a_little_too_much_shrinks_and_more_flows_with_its_numbering() {
    let steps = |count| format!("## Steps\n{}", "1. Step\n".repeat(count));
    assert!(!slide(&deck(&steps(10)), 1).contains("fontScale"));
    let folder = deck(&steps(12));
    assert!(slide(&folder, 1).contains("fontScale") && !text(&folder, "a.pptx").contains("Slide 2"));
    let second = slide(&deck(&steps(16)), 2);
    assert_eq!((second.matches(r#"startAt="9""#).count(), second.contains("(2/2)")), (8, true));
}

#[test]
fn a_long_table_repeats_its_header() {
    let folder = deck(&format!("## T\n| Berth |\n| - |\n{}", "| row |\n".repeat(24)));
    assert_has(&slide(&folder, 2), &[">Berth<", ">row<"]);
}

/// Every word is numbered, so that each can be sought.
struct Writer {
    random: fastrand::Rng,
    words: usize,
}

impl Writer {
    fn text(&mut self, most: usize) -> String {
        let count = self.random.usize(most / 2..=most);
        let word = |_| {
            self.words += 1;
            format!("{}{}x", ["w", "Mmmmmmmm", "吞吐量，", "объём"][self.random.usize(..4)], self.words)
        };
        (0..=count).map(word).collect::<Vec<_>>().join(" ")
    }

    fn block(&mut self, footnotes: &mut String) -> String {
        let (count, length) = (self.random.usize(1..14), [2, 8, 30][self.random.usize(..3)]);
        match self.random.usize(..8) {
            0 => self.text(length * 20),
            1 => (0..count).map(|_| format!("1. {}\n   - {}\n", self.text(length), self.text(3))).collect(),
            2 => {
                let rows: String = (0..count)
                    .map(|_| format!("| {} | {} |\n", self.text(2), self.text(length * length / 3)))
                    .collect();
                format!("| a | b |\n| - | - |\n{rows}")
            }
            3 => format!("### {}", self.text(4)),
            4 => "![](dot.gif)".into(),
            5 => format!("```\n{}\n```", self.text(length)),
            6 => {
                let label = self.words;
                *footnotes += &format!("[^{label}]: {}\n\n", self.text(length));
                format!("- {}[^{label}]", self.text(length))
            }
            _ => format!("> {}", self.text(length)),
        }
    }
}

#[test]
fn no_text_is_lost_or_overflows() {
    for seed in 0..8 {
        let (mut writer, mut footnotes) = (Writer { random: fastrand::Rng::with_seed(seed), words: 0 }, String::new());
        let mut markdown = format!("## {}\n\n", writer.text(12));
        for index in 0..5 {
            markdown += &writer.block(&mut footnotes);
            markdown += if index == 2 && seed % 3 == 0 { "\n\n<!-- column -->\n\n" } else { "\n\n" };
        }
        let folder = deck(&(markdown + &footnotes));
        assert_eq!(String::from_utf8(folder.run("check a.pptx").stdout).unwrap(), "a.pptx: no faults\n", "seed {seed}");
        let text = text(&folder, "a.pptx");
        let number = |before: &str| before.rsplit(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok();
        let found: std::collections::HashSet<usize> = text.split('x').filter_map(number).collect();
        assert_eq!((1..=writer.words).find(|word| !found.contains(word)), None, "seed {seed}");
    }
}

#[test]
fn titles_share_one_size_unless_one_needs_far_less() {
    // For each slide, the size that its title is given, and whether it is shrunk further.
    let sizes = |words: &[usize]| -> Vec<(Option<String>, bool)> {
        let slides = words.iter().map(|count| format!("## {}\nText\n", "Harbour ".repeat(*count)));
        let folder = deck(&slides.collect::<String>());
        let size = |xml: String| {
            let title = xml.split("</p:sp>").next().unwrap();
            (title.split_once(" sz=\"").map(|(_, rest)| rest[..4].into()), title.contains("fontScale"))
        };
        (1..=words.len()).map(|number| size(slide(&folder, number))).collect()
    };
    let [short, long, longest] = &sizes(&[2, 20, 40])[..] else { panic!() };
    assert!(short == long && matches!(long, (Some(_), false)) && longest.1, "{short:?} {long:?} {longest:?}");
    assert_eq!(sizes(&[2, 40])[0], (None, false));
}
