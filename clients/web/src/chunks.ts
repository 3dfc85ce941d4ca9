/** The chunks and added statics that are near a client. */

import { CaromError } from "./error.js";
import type { Cell, Vec2 } from "./forms.js";
import type { ChunkNews, Description, Tiles, Chunk as WireChunk } from "./wire.js";

/** A level that lies at an offset in the world, or one static that was added to it. */
export interface Chunk {
  readonly id: number;
  /** Its tiles, statics and markers, in their own coordinates and without any edits. */
  readonly level: Description;
  /** Where the origin of those is. */
  readonly at: Vec2;
  /** The world's cell in which its first lies, if it has tiles. */
  readonly firstCell: Cell | null;
  /** The world's id for its first static. The rest count up from that. */
  readonly firstStatic: number;
  /** Whether it stands for one added static. */
  readonly isStatic: boolean;
}

export interface SeenChunk extends Pick<WireChunk, "kinds">, Chunk {
  /** Kinds by the index of its own cell. */
  readonly edits: Map<number, number>;
}

/** The cells along the side of a square in which chunks are listed. */
const SQUARE = 256;

/** A cell's place among a grid's, unless it is outside. */
export function cellIndex(tiles: Tiles | null | undefined, column: number, row: number): number | undefined {
  const isInside = tiles && column >= 0 && row >= 0 && column < tiles.columns && row < tiles.rows;
  return isInside ? row * tiles.columns + column : undefined;
}

export function packedKind({ cells, bits }: Tiles, index: number): number {
  const bit = index * bits;
  return ((cells[Math.floor(bit / 8)] ?? 0) >> (8 - bits - (bit % 8))) & ((1 << bits) - 1);
}

function squareOf(column: number, row: number): number {
  return Math.floor(row / SQUARE) * 2 ** 24 + Math.floor(column / SQUARE);
}

function* squaresOf({ firstCell, level }: Chunk): Generator<number> {
  const { tiles } = level.level;
  if (!tiles || !firstCell) return;
  const start = (along: number) => Math.floor(along / SQUARE) * SQUARE;
  for (let row = start(firstCell.row); row < firstCell.row + tiles.rows; row += SQUARE) {
    for (let column = start(firstCell.column); column < firstCell.column + tiles.columns; column += SQUARE) {
      yield squareOf(column, row);
    }
  }
}

function ownIndex({ firstCell, level }: Chunk, column: number, row: number): number | undefined {
  return firstCell ? cellIndex(level.level.tiles, column - firstCell.column, row - firstCell.row) : undefined;
}

function unedited({ kinds, level }: SeenChunk, index: number): number {
  return level.level.tiles ? (kinds[packedKind(level.level.tiles, index)] ?? 0) : 0;
}

export class Chunks {
  readonly all = new Map<number, SeenChunk>();
  /** The world's origin, cell size and kinds, once chunks have had a say in them. */
  lattice: Tiles | null = null;
  readonly switchedOff = new Set<number>();
  /** By hash. The server says which to keep, and so knows which it need not send again. */
  readonly #levels = new Map<string, Description>();
  /** The chunks with cells in each square, highest first. */
  readonly #squares = new Map<number, SeenChunk[]>();

  /** Takes up a new connection, whose server knows of nothing that was sent before. */
  restart(): void {
    this.#levels.clear();
  }

  has(hash: ArrayLike<number>): boolean {
    return this.#levels.has(String(hash));
  }

  keep(hash: ArrayLike<number>, level: Description): void {
    this.#levels.set(String(hash), level);
  }

  /** The kind that the chunks have in a cell, unless the level shows through. */
  tileAt(column: number, row: number): number | undefined {
    for (const chunk of this.#squares.get(squareOf(column, row)) ?? []) {
      const index = ownIndex(chunk, column, row);
      const kind = index === undefined ? undefined : (chunk.edits.get(index) ?? (unedited(chunk, index) || undefined));
      if (kind !== undefined) return kind;
    }
    return undefined;
  }

  /** Drops every chunk, and the lattice. */
  clear(): void {
    for (const collection of [this.all, this.switchedOff, this.#squares]) collection.clear();
    this.lattice = null;
  }

  apply(news: ChunkNews): void {
    if (news.resync) this.clear();
    if (news.lattice) this.lattice = this.#level(news.lattice).level.tiles;
    for (const id of news.gone) this.#remove(id);
    for (const [chunk, hash] of news.appeared) this.#insert({ ...chunk, level: this.#level(hash), edits: new Map() });
    for (const [id, { cell, kind }] of news.tiles) this.#edit(id, cell, kind);
    for (const { id, on } of news.statics) {
      if (on) this.switchedOff.delete(id);
      else this.switchedOff.add(id);
    }
    for (const hash of news.forgotten) this.#levels.delete(String(hash));
  }

  #level(hash: ArrayLike<number>): Description {
    const level = this.#levels.get(String(hash));
    if (!level) throw new CaromError("malformed", "a chunk's level was never sent");
    return level;
  }

  #insert(chunk: SeenChunk): void {
    this.all.set(chunk.id, chunk);
    for (const square of squaresOf(chunk)) {
      const listed = [chunk, ...(this.#squares.get(square) ?? [])].sort((a, b) => b.id - a.id);
      this.#squares.set(square, listed);
    }
  }

  #remove(id: number): void {
    const chunk = this.all.get(id);
    if (!chunk) return;
    this.all.delete(id);
    for (const own of chunk.level.level.statics.keys()) this.switchedOff.delete(chunk.firstStatic + own);
    for (const square of squaresOf(chunk)) {
      const rest = this.#squares.get(square)?.filter((other) => other !== chunk) ?? [];
      if (rest.length > 0) this.#squares.set(square, rest);
      else this.#squares.delete(square);
    }
  }

  #edit(id: number, { column, row }: Cell, kind: number): void {
    const chunk = this.all.get(id);
    const index = chunk && ownIndex(chunk, column, row);
    if (!chunk || index === undefined) return;
    if (kind === unedited(chunk, index)) chunk.edits.delete(index);
    else chunk.edits.set(index, kind);
  }
}
