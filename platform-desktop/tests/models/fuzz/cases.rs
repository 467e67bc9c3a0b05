//! Which cases a fuzzer runs. A case follows from its number alone.
//!
//! By default they are the first few. `TILEBEAM_FUZZ=1000..2000` names others, and `TILEBEAM_FUZZ_MINUTES=10` goes on
//! from the first of them until the time is up.

use std::env::var;
use std::time::Instant;

pub fn numbers(quick: u64) -> impl Iterator<Item = u64> {
    let range = var("TILEBEAM_FUZZ").unwrap_or(format!("0..{quick}"));
    let (first, end) = range.split_once("..").expect("TILEBEAM_FUZZ is a range, such as 0..1000");
    let minutes: Option<u64> = var("TILEBEAM_FUZZ_MINUTES").ok().map(|minutes| minutes.parse().unwrap());
    let (end, start) = (end.parse().unwrap_or(u64::MAX), Instant::now());
    let goes_on = move |&number: &u64| minutes.map_or(number < end, |minutes| start.elapsed().as_secs() < minutes * 60);
    (first.parse().unwrap()..).take_while(goes_on)
}
