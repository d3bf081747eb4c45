//! `rand`. A seed gives the numbers that it gives in gawk, so that a sample can be repeated there.
//!
//! They come from an additive generator of 63 words, through a shuffling table.

const WORDS: usize = 63;
const TABLE: usize = 512;
const RANGE: f64 = (1u64 << 31) as f64;

pub struct Random {
    seed: i64,
    /// Empty until the first number is drawn.
    words: Vec<u32>,
    at: usize,
    table: Vec<u32>,
    last: u32,
}

impl Default for Random {
    fn default() -> Self {
        Self { seed: 1, words: Vec::new(), at: 0, table: Vec::new(), last: 0 }
    }
}

impl Random {
    /// Gives the seed before it.
    pub fn reseed(&mut self, seed: i64) -> i64 {
        std::mem::replace(self, Self { seed, ..Self::default() }).seed
    }

    pub fn fraction(&mut self) -> f64 {
        if self.words.is_empty() {
            self.start();
        }
        loop {
            let low = f64::from(self.shuffled()) / RANGE;
            let fraction = 0.5 + (low + f64::from(self.shuffled())) / RANGE - 0.5;
            if fraction < 1.0 {
                return fraction;
            }
        }
    }

    fn start(&mut self) {
        let next = |word: &u32| {
            let word = if *word == 0 { 123_459_876 } else { i64::from(word.cast_signed()) };
            Some((word * 16_807).rem_euclid(0x7FFF_FFFF) as u32)
        };
        self.words = std::iter::successors(Some(self.seed as u32), next).take(WORDS).collect();
        self.table = (0..TABLE).map(|_| self.added()).collect();
        self.last = self.added();
        (0..10 * WORDS).for_each(|_| _ = self.shuffled());
    }

    fn added(&mut self) -> u32 {
        let next = (self.at + 1) % WORDS;
        self.words[next] = self.words[next].wrapping_add(self.words[self.at]);
        self.at = next;
        self.words[next] >> 1
    }

    fn shuffled(&mut self) -> u32 {
        let fresh = self.added();
        self.last = std::mem::replace(&mut self.table[self.last as usize % TABLE], fresh);
        self.last
    }
}
