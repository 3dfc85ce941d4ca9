//! The text of one file, in whatever encoding it was saved.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::error::Error;

pub struct Source<'a> {
    path: PathBuf,
    text: Cow<'a, str>,
    encoding_is_guessed: bool,
}

impl<'a> Source<'a> {
    /// Reads UTF-8 and UTF-16, with or without a byte-order mark, and anything else as Windows-1252.
    pub fn decode(path: &Path, bytes: &'a [u8]) -> Self {
        let mut encoding_is_guessed = false;
        let text = match bytes {
            [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
            // Every format starts with an ASCII character, whose other byte is zero.
            [1..0x80, 0, ..] => utf16(bytes, u16::from_le_bytes),
            [0, 1..0x80, ..] => utf16(bytes, u16::from_be_bytes),
            _ => {
                let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
                str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
                    let text: String = bytes.iter().copied().map(windows_1252).collect();
                    encoding_is_guessed = !declares_windows_1252(&text);
                    text.into()
                })
            }
        };
        Self { path: path.to_owned(), text, encoding_is_guessed }
    }

    pub fn into_owned(self) -> Source<'static> {
        Source { path: self.path, text: self.text.into_owned().into(), encoding_is_guessed: self.encoding_is_guessed }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text, less the terminator that a C caller may have counted in.
    pub fn text(&self) -> &str {
        self.text.trim_end_matches('\0')
    }

    pub fn encoding_is_guessed(&self) -> bool {
        self.encoding_is_guessed
    }

    /// Puts the place of a byte of the text on an error that has no file yet.
    pub fn blame(&self, offset: usize, error: Error) -> Error {
        if error.file().is_some() {
            return error;
        }
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_end = if self.text.contains('\n') { '\n' } else { '\r' };
        let column = before.rsplit(line_end).next().unwrap_or_default().chars().count();
        error.in_file(&self.path).at(before.matches(line_end).count() + 1, column + 1)
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    match byte {
        0x80..0xa0 => FROM_0X80.chars().nth(usize::from(byte - 0x80)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::from(byte),
    }
}

fn declares_windows_1252(text: &str) -> bool {
    let declaration = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    declaration.is_some_and(|(attributes, _)| attributes.contains("1252") || attributes.contains("8859-1"))
}
