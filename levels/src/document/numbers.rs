//! Long lists of cells: CSV, or a JSON array.

use super::{Bits, Field};
use crate::error::{Error, Result, quoted};
use crate::properties::parse_number;

/// Reads exactly `expected` numbers. Most of a load's time goes here, so plain digits take a short path.
pub fn parse_cells(text: &str, expected: usize) -> Result<Vec<u32>> {
    let bytes = text.as_bytes();
    let mut cells = Vec::with_capacity(expected.min(bytes.len() / 2 + 1));
    let mut at = 0;
    while at < bytes.len() && cells.len() <= expected {
        let (value, length) = leading_digits(&bytes[at..]);
        let ended = bytes.get(at + length).is_none_or(|&next| is_separator(next));
        if !ended {
            let length = bytes[at..].iter().take_while(|&&byte| !is_separator(byte)).count();
            cells.push(unusual_cell(&text[at..at + length], cells.len())?);
            at += length;
            continue;
        }
        if length > 0 {
            cells.push(value);
        }
        at += length + 1;
    }
    expect_count(cells.len(), expected)?;
    Ok(cells)
}

/// Checks that a layer's data is as long as its size says. Readers stop early when it is longer.
pub fn expect_count(found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let found = if found > expected { "more".to_owned() } else { found.to_string() };
    Err(Error::malformed(format!("its size calls for {expected} cells, but the data holds {found}")))
}

/// The value and the count of up to nine digits, which cannot overflow.
fn leading_digits(bytes: &[u8]) -> (u32, usize) {
    let (mut value, mut length) = (0, 0);
    while length < 9
        && let Some(digit @ b'0'..=b'9') = bytes.get(length)
    {
        value = value * 10 + u32::from(digit - b'0');
        length += 1;
    }
    (value, length)
}

fn is_separator(byte: u8) -> bool {
    byte == b',' || matches!(byte, b'\n' | b'\r' | b' ' | b'\t' | b'[' | b']' | b'"')
}

fn unusual_cell(token: &str, index: usize) -> Result<u32> {
    let bits = parse_number(token).and_then(Bits::from_number);
    let problem = || format!("cell {} is {}, which is not {}", index + 1, quoted(token), Bits::EXPECTED);
    bits.map(|bits| bits.0).ok_or_else(|| Error::malformed(problem()))
}
