//! The cells of a tile layer, in every encoding and compression.

use std::fmt::Display;
use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::budget::Budget;
use crate::context::GZIP_MAGIC;
use crate::document::{Bits, CellSink, Node, parse_cells};
use crate::error::{Error, Result, quoted};
use crate::scene::{Chunk, Palette};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Reads a layer's gids. `map` gives the size of a layer that names none.
pub fn read_chunks(layer: &Node<'_>, map: &Node<'_>, palette: &mut Palette, budget: &mut Budget) -> Result<Vec<Chunk>> {
    // XML has an element for the data, where JSON uses the layer itself.
    let data = layer.child("data").unwrap_or(layer);
    let mut read = |holder: &Node<'_>, sized: &Node<'_>| -> Result<Chunk> {
        let corner = [sized.get_or_zero("x")?, sized.get_or_zero("y")?];
        let size = [sized.require("width")?, sized.require("height")?];
        let chunk = palette.read_chunk(corner, size, budget, |sink| decode(holder, data, sink));
        chunk.map_err(|error| holder.blame(error.about(format!("layer {}", quoted(layer.word("name"))))))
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
fn decode(holder: &Node<'_>, data: &Node<'_>, sink: CellSink<'_>) -> Result<()> {
    let text = text_of(holder);
    match data.word("encoding").to_ascii_lowercase().as_str() {
        "" if holder.has("tile") => {
            holder.all(&["tile"]).try_for_each(|tile| sink(&[tile.get("gid")?.map_or(0, |Bits(gid)| gid)]))
        }
        "base64" if !text.starts_with('[') => decode_base64(text, data.word("compression"), sink),
        "" | "csv" | "base64" => parse_cells(text, sink),
        other => Err(Error::malformed(format!("the encoding {} is neither csv nor base64", quoted(other)))),
    }
}

fn decode_base64(text: &str, compression: &str, sink: CellSink<'_>) -> Result<()> {
    const BLOCK_BYTES: u64 = 1 << 14;
    let compact: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = BASE64.decode(compact).map_err(|error| Error::malformed(format!("invalid base64: {error}")))?;
    let damaged = |cause: &dyn Display| Error::malformed(format!("the {compression} data is damaged: {cause}"));
    let mut unpacked: Box<dyn Read> = match compression.to_ascii_lowercase().as_str() {
        "" | "none" => Box::new(&*packed),
        // Tiled itself accepts either of these under the other's name.
        "zlib" | "gzip" if packed.starts_with(&GZIP_MAGIC) => Box::new(GzDecoder::new(&*packed)),
        "zlib" | "gzip" => Box::new(ZlibDecoder::new(&*packed)),
        "zstd" => Box::new(StreamingDecoder::new(&*packed).map_err(|error| damaged(&error))?),
        other => return Err(Error::malformed(format!("the compression {} is not zlib, gzip or zstd", quoted(other)))),
    };
    let mut block = Vec::new();
    while unpacked.by_ref().take(BLOCK_BYTES).read_to_end(&mut block).map_err(|error| damaged(&error))? > 0 {
        sink(&block.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>())?;
        block.clear();
    }
    Ok(())
}
