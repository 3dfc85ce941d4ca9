//! Long lists of cells: CSV, or a JSON array.

use super::{Bits, Field};
use crate::error::{Error, Result, quoted};
use crate::properties::parse_number;

/// Takes the values of a layer's cells, a block at a time.
pub type CellSink<'a> = &'a mut dyn FnMut(&[u32]) -> Result<()>;

/// Most of a load's time goes here, so plain digits take a short path.
pub fn parse_cells(text: &str, sink: CellSink<'_>) -> Result<()> {
    const BLOCK: usize = 1024;
    let bytes = text.as_bytes();
    let (mut block, mut count, mut at) = ([0; BLOCK], 0, 0);
    while at < bytes.len() {
        let (mut value, mut length) = leading_digits(&bytes[at..]);
        if bytes.get(at + length).is_some_and(|&next| !is_separator(next)) {
            length = bytes[at..].iter().take_while(|&&byte| !is_separator(byte)).count();
            value = unusual_cell(&text[at..at + length], count)?;
        }
        at += length + 1;
        if length > 0 {
            block[count % BLOCK] = value;
            count += 1;
            if count % BLOCK == 0 {
                sink(&block)?;
            }
        }
    }
    sink(&block[..count % BLOCK])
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
