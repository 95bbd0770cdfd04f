//! The fallback for text that doesn't parse.

use crate::found::Found;
use crate::{TooDeep, lines};

pub fn scan(found: &mut Found) -> Result<(), TooDeep> {
    lines::from(found.text, 0).for_each(|line| found.stray(line));
    Ok(())
}
