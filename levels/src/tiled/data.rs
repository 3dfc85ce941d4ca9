//! The cells of a tile layer, in every encoding and compression.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::budget::Budget;
use crate::document::{Bits, Node, expect_count, parse_cells};
use crate::error::{Error, Result, quoted};
use crate::scene::Chunk;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Reads a layer's gids. `map` gives the size of a layer that names none.
pub fn read_chunks(layer: &Node<'_>, map: &Node<'_>, budget: &mut Budget) -> Result<Vec<Chunk>> {
    // XML has an element for the data, where JSON uses the layer itself.
    let data = layer.child("data").unwrap_or(layer);
    let mut read = |holder: &Node<'_>, sized: &Node<'_>| -> Result<Chunk> {
        let (column, row): (i32, i32) = (sized.get_or_zero("x")?, sized.get_or_zero("y")?);
        let (width, height) = (sized.require("width")?, sized.require("height")?);
        let cells = Chunk::reserve(width, height, budget)
            .and_then(|count| decode(holder, data, count))
            .map_err(|error| holder.blame(error.about(format!("layer {}", quoted(layer.word("name"))))))?;
        Ok(Chunk { column: column.into(), row: row.into(), width: width as usize, cells })
    };
    let is_chunked = data.has("chunk") || data.has("chunks") || map.flag("infinite");
    if is_chunked && !has_cells(data) {
        data.all(&["chunk", "chunks"]).map(|chunk| read(chunk, chunk)).collect()
    } else {
        Ok(vec![read(data, if layer.has("width") { layer } else { map })?])
    }
}

fn has_cells(data: &Node<'_>) -> bool {
    data.has("tile") || text_of(data).contains(|character: char| character.is_ascii_alphanumeric())
}

fn text_of<'n>(holder: &'n Node<'_>) -> &'n str {
    holder.text("data").unwrap_or(holder.content())
}

/// Decodes the cells in `holder`, which is a chunk or `data` itself, as `data` says that they are encoded.
fn decode(holder: &Node<'_>, data: &Node<'_>, count: usize) -> Result<Vec<u32>> {
    let text = text_of(holder);
    match data.word("encoding").to_ascii_lowercase().as_str() {
        "" if holder.has("tile") => decode_elements(holder, count),
        "base64" if !text.starts_with('[') => decode_base64(text, data.word("compression"), count),
        "" | "csv" | "base64" => parse_cells(text, count),
        other => Err(Error::malformed(format!("the encoding {} is neither csv nor base64", quoted(other)))),
    }
}

fn decode_elements(holder: &Node<'_>, count: usize) -> Result<Vec<u32>> {
    let gid = |tile: &Node<'_>| Ok(tile.get("gid")?.map_or(0, |Bits(gid)| gid));
    let cells = holder.all(&["tile"]).map(gid).collect::<Result<Vec<u32>>>()?;
    expect_count(cells.len(), count)?;
    Ok(cells)
}

fn decode_base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
    let compact: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = BASE64.decode(compact).map_err(|error| Error::malformed(format!("invalid base64: {error}")))?;
    // One cell past the layer's size tells that there are too many, so a bomb is never unpacked further.
    let limit = (count as u64 + 1) * 4;
    let bytes = match compression.to_ascii_lowercase().as_str() {
        "" | "none" => Ok(packed),
        // Tiled itself accepts either of these under the other's name.
        "zlib" | "gzip" if packed.starts_with(&[0x1f, 0x8b]) => {
            unpack(flate2::bufread::GzDecoder::new(&*packed), limit)
        }
        "zlib" | "gzip" => unpack(flate2::bufread::ZlibDecoder::new(&*packed), limit),
        "zstd" => ruzstd::decoding::StreamingDecoder::new(&*packed)
            .map_err(io::Error::other)
            .and_then(|decoder| unpack(decoder, limit)),
        other => return Err(Error::malformed(format!("the compression {} is not zlib, gzip or zstd", quoted(other)))),
    };
    let bytes = bytes.map_err(|error| Error::malformed(format!("the {compression} data is damaged: {error}")))?;
    let cells = bytes.as_chunks().0;
    expect_count(cells.len(), count)?;
    Ok(cells.iter().copied().map(u32::from_le_bytes).collect())
}

fn unpack(decoder: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decoder.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
