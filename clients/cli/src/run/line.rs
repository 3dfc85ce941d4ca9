//! Reads a script's lines within limits, since a parsed line takes many times its size in memory.

use std::io::{self, BufRead, Read};

use super::failure::Failure;

const MAX_MEBIBYTES: usize = 128;
const MAX_VALUES: usize = 1 << 21;

/// The next line, or why it is refused. What is past the limit is skipped without being kept.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Vec<u8>, Failure>>> {
    let (mut line, limit) = (Vec::new(), MAX_MEBIBYTES << 20);
    if input.by_ref().take(limit as u64).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    let problem = if line.len() == limit && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        format!("a line must be shorter than {MAX_MEBIBYTES} MiB")
    } else if count_values(&line) > MAX_VALUES {
        format!("a line may hold at most {MAX_VALUES} values")
    } else {
        return Ok(Some(Ok(line)));
    };
    Ok(Some(Err(Failure::out_of_range(problem))))
}

/// Each item of an array or object follows its opening bracket or a comma.
fn count_values(json: &[u8]) -> usize {
    let (mut bytes, mut is_in_string, mut count) = (json.iter(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}
