//! `factor`

use deskhand_shell_kit::{Failure, Machine, Outcome, Process, text};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

const TRIAL_LIMIT: u64 = 1 << 16;
/// These settle primality below 2^81. No composite is known to pass them all by chance.
const WITNESSES: [u8; 20] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71];
const STEPS_PER_GCD: usize = 64;
const MAX_DIGITS: usize = 1_000;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[NUMBER]...", "h|exponents").await?;
    let mut status = 0;
    for word in &options.operands {
        status |= print(process, word, options.has("h")).await?;
    }
    let mut input = process.stdin();
    while options.operands.is_empty()
        && let Some(lines) = input.lines(b'\n').await?
    {
        for word in text::decode(lines).split_ascii_whitespace() {
            status |= print(process, word, options.has("h")).await?;
        }
    }
    Ok(status)
}

async fn print(process: &Process, word: &str, has_exponents: bool) -> Result<i32, Failure> {
    if word.len() > MAX_DIGITS {
        return Err(format!("a number is over the limit of {MAX_DIGITS} digits").into());
    }
    let Some(number) = word.trim_start().parse::<BigUint>().ok().filter(|_| !word.contains('_')) else {
        process.warn(&format!("‘{word}’ is not a valid positive integer")).await;
        return Ok(1);
    };
    let mut line = format!("{number}:");
    for run in factors(number, &process.machine).await.chunk_by(|left, right| has_exponents && left == right) {
        line += &if run.len() > 1 { format!(" {}^{}", run[0], run.len()) } else { format!(" {}", run[0]) };
    }
    process.out.print(&(line + "\n")).await.map(|()| 0)
}

async fn factors(mut number: BigUint, machine: &Machine) -> Vec<BigUint> {
    let mut factors = Vec::new();
    let mut small = number.to_u64();
    for trial in [2].into_iter().chain((3..TRIAL_LIMIT).step_by(2)) {
        if small.is_some_and(|small| small < trial * trial) {
            break;
        }
        while small.map_or_else(|| (&number % trial).is_zero(), |small| small % trial == 0) {
            factors.push(trial.into());
            number /= trial;
            small = number.to_u64();
        }
    }
    let mut rest = Vec::from_iter((number > BigUint::one()).then_some(number));
    while let Some(number) = rest.pop() {
        machine.breathe().await;
        if number < BigUint::from(TRIAL_LIMIT * TRIAL_LIMIT) || is_prime(&number) {
            factors.push(number);
        } else {
            let divisor = divisor_of(&number, machine).await;
            rest.extend([number / &divisor, divisor]);
        }
    }
    factors.sort();
    factors
}

/// Miller and Rabin's test, of a large odd number.
fn is_prime(number: &BigUint) -> bool {
    let less = number - 1u8;
    let twos = less.trailing_zeros().unwrap_or(0);
    WITNESSES.into_iter().all(|witness| {
        let first = BigUint::from(witness).modpow(&(&less >> twos), number);
        first.is_one()
            || std::iter::successors(Some(first), |x| Some(x * x % number)).take(twos as usize).any(|x| x == less)
    })
}

/// Pollard's rho, of a composite number.
async fn divisor_of(number: &BigUint, machine: &Machine) -> BigUint {
    let root = number.sqrt();
    if &root * &root == *number {
        return root;
    }
    let mut offset = 0u32;
    loop {
        offset += 1;
        let step = |x: &BigUint| (x * x + offset) % number;
        let (mut slow, mut fast, mut divisor) = (BigUint::one(), BigUint::one(), BigUint::one());
        while divisor.is_one() {
            let mut product = BigUint::one();
            for _ in 0..STEPS_PER_GCD {
                (slow, fast) = (step(&slow), step(&step(&fast)));
                product = product * (&slow + number - &fast) % number;
            }
            divisor = product.gcd(number);
            machine.breathe().await;
        }
        if divisor != *number {
            return divisor;
        }
    }
}
