//! The cells of a tile layer, in every encoding and compression.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::budget::Budget;
use crate::context::GZIP_MAGIC;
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
    let cells = match compression.to_ascii_lowercase().as_str() {
        "" | "none" => read_gids(&*packed, count),
        // Tiled itself accepts either of these under the other's name.
        "zlib" | "gzip" if packed.starts_with(&GZIP_MAGIC) => read_gids(GzDecoder::new(&*packed), count),
        "zlib" | "gzip" => read_gids(ZlibDecoder::new(&*packed), count),
        "zstd" => StreamingDecoder::new(&*packed).map_err(io::Error::other).and_then(|zstd| read_gids(zstd, count)),
        other => return Err(Error::malformed(format!("the compression {} is not zlib, gzip or zstd", quoted(other)))),
    };
    let cells = cells.map_err(|error| Error::malformed(format!("the {compression} data is damaged: {error}")))?;
    expect_count(cells.len(), count)?;
    Ok(cells)
}

/// Stops within a block of the layer's size, so a bomb is never unpacked.
fn read_gids(mut bytes: impl Read, count: usize) -> io::Result<Vec<u32>> {
    const BLOCK_BYTES: u64 = 1 << 16;
    let (mut cells, mut block) = (Vec::new(), Vec::new());
    while cells.len() <= count && bytes.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)? > 0 {
        cells.extend(block.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        block.clear();
    }
    Ok(cells)
}
