// Generated from proto/src/wire by `CAROM_BLESS=1 cargo test -p carom-proto`.

import * as forms from "./forms.js";
import * as postcard from "./postcard.js";

/** The newest and the oldest version of the protocol that this release speaks. */
export const VERSION = 2;
export const OLDEST_VERSION = 1;

/** How many variants these enums have in version 1. */
export const FIRST_VARIANTS = { request: 15, command: 18, query: 9 };

/** The keys of `BodyOption`. */
export const BODY_OPTIONS = ["ballMass", "blockMask", "bounce", "corner", "damping", "friction", "gravityScale", "group", "held", "hitsBalls", "kick", "layer", "mask", "mass", "maxSlope", "oneWay", "openSide", "pushMask", "pushOut", "response", "separateMask", "snap", "spin", "stepUp", "stopAt", "surfaceBounce", "surfaceFriction", "surfaceVelocity", "up", "user", "velocity"];

/** The limits that a client needs to know. */
export interface Allowance {
  /** The largest message that it may send. */
  messageBytes: number;
  /** The distance that a player's body may be asked to move in a second. */
  speed: number;
  /** The longest single move. */
  longestMove: number;
  /** The largest single turn. */
  longestTurn: number;
  /** How far a player sees and queries from each of its bodies, along each axis. */
  range: number;
}
export const Allowance: postcard.Codec<Allowance> = postcard.struct({
  messageBytes: postcard.u32,
  speed: postcard.f32,
  longestMove: postcard.f32,
  longestTurn: postcard.f32,
  range: postcard.f32,
});

/** An upright rectangle. */
export interface Area {
  /** The top-left corner. */
  min: forms.Vec2;
  /** The bottom-right corner. */
  max: forms.Vec2;
}
export const Area: postcard.Codec<Area> = postcard.struct({
  min: forms.Vec2,
  max: forms.Vec2,
});

/** Names a body. Every bit of it is the server's to choose. */
export interface RawHandle {
  /** A small number that no other living body has. */
  slot: number;
  /** Tells this body from others that had its slot. */
  generation: number;
}
export const RawHandle: postcard.Codec<RawHandle> = postcard.struct({
  slot: postcard.u32,
  generation: postcard.u32,
});
export type Handle = forms.Handle;
export const Handle: postcard.Codec<Handle> = forms.Handle(RawHandle);

/** A position and an angle. */
export interface Pose {
  /** The shape's origin. */
  at: forms.Vec2;
  /** Degrees. Positive turns +x toward +y. */
  angle: number;
}
export const Pose: postcard.Codec<Pose> = postcard.struct({
  at: forms.Vec2,
  angle: postcard.f32,
});

/** Where a body sits on another. */
export interface Attachment {
  /** The body that it follows. */
  parent: Handle;
  /** Its pose in the parent's frame. */
  offset: Pose;
}
export const Attachment: postcard.Codec<Attachment> = postcard.struct({
  parent: Handle,
  offset: Pose,
});

/** How a ball flies. */
export interface Ball {
  /** Units a second. */
  velocity: forms.Vec2;
  /** Degrees a second. */
  spin: number;
  /** The share of its speed that it gets back from a surface. */
  bounce: number;
  /** The coefficient of friction. */
  friction: number;
  /** Matters for impulses, and between balls. */
  mass: number;
  /** The share of gravity that it feels. */
  gravityScale: number;
  /** Whether it bounces off other balls that have this set. */
  hitsBalls: boolean;
}
export const Ball: postcard.Codec<Ball> = postcard.struct({
  velocity: forms.Vec2,
  spin: postcard.f32,
  bounce: postcard.f32,
  friction: postcard.f32,
  mass: postcard.f32,
  gravityScale: postcard.f32,
  hitsBalls: postcard.bool,
});

/** The sort of a `Fault`. */
export type Code =
  /** The client left. */
  | "left"
  /** The two ends share no protocol version. */
  | "version"
  /** A message could not be read, or came out of turn. */
  | "malformed"
  /** A message is over the size limit. */
  | "too_large"
  /** The token is missing, invalid, or for another room or role. */
  | "unauthorized"
  /** The client's role or the room's rules do not allow this. */
  | "forbidden"
  /** The server, the room or the client's address has reached a limit. */
  | "full"
  /** A queue is full. Try again later. */
  | "busy"
  /** The first message did not come in time. */
  | "timeout"
  /** The client fell too far behind. It may resume. */
  | "lagging"
  /** The same player connected again. */
  | "replaced"
  /** There is nothing to resume. */
  | "expired"
  /** The server is shutting down. */
  | "draining"
  /** The room ended. */
  | "room_ended"
  /** The connection failed or was lost. A request in flight may or may not have run. */
  | "disconnected"
  /** A number is past its limit, or names nothing in the level. */
  | "out_of_range"
  /** A shape is impossible, or cannot be used here. */
  | "bad_shape"
  /** A handle's body was removed, or never existed. */
  | "stale_handle"
  /** A time is outside the history. */
  | "too_old"
  /** A request makes no sense as it stands. */
  | "bad_command"
  /** A level or snapshot cannot be read. */
  | "bad_data"
  /** A move was in flight when its body was teleported or changed owner. */
  | "cancelled";
export const Code: postcard.Codec<Code> = postcard.variants({
  left: null,
  version: null,
  malformed: null,
  too_large: null,
  unauthorized: null,
  forbidden: null,
  full: null,
  busy: null,
  timeout: null,
  lagging: null,
  replaced: null,
  expired: null,
  draining: null,
  room_ended: null,
  disconnected: null,
  out_of_range: null,
  bad_shape: null,
  stale_handle: null,
  too_old: null,
  bad_command: null,
  bad_data: null,
  cancelled: null,
});

/** A move that was dropped. */
export interface Refusal {
  /** The move's number. */
  number: number;
  /** Why. */
  code: Code;
}
export const Refusal: postcard.Codec<Refusal> = postcard.struct({
  number: postcard.count,
  code: Code,
});

/** A cell with its new kind. */
export interface TileEdit {
  /** Its column and row. */
  cell: forms.Cell;
  /** What it now holds. */
  kind: number;
}
export const TileEdit: postcard.Codec<TileEdit> = postcard.struct({
  cell: forms.Cell,
  kind: postcard.u8,
});

/** A static that is switched off or on. */
export interface Switch {
  /** The static. */
  id: number;
  /** Whether it now takes part. */
  on: boolean;
}
export const Switch: postcard.Codec<Switch> = postcard.struct({
  id: postcard.u32,
  on: postcard.bool,
});

/** How a ball is moving. */
export interface Flight {
  /** Units a second. */
  velocity: forms.Vec2;
  /** Degrees a second. */
  spin: number;
}
export const Flight: postcard.Codec<Flight> = postcard.struct({
  velocity: forms.Vec2,
  spin: postcard.f32,
});

/** Where a body is, and what it is up against. */
export interface RawBodyState {
  /** Its position and angle. */
  pose: Pose;
  /** The sum of 1 grounded, 2 wall, 4 ceiling and 8 crushed. */
  flags: number;
  /** How a ball is moving. It is left out when every bit of it is zero. */
  flight: Flight | null;
}
export const RawBodyState: postcard.Codec<RawBodyState> = postcard.struct({
  pose: Pose,
  flags: postcard.u32,
  flight: postcard.option(Flight),
});
export type BodyState = forms.BodyState;
export const BodyState: postcard.Codec<BodyState> = forms.BodyState(RawBodyState);

/** Where a body is at the end of a tick. */
export interface State {
  /** The body. */
  body: Handle;
  /** Changes whenever it is teleported or changes owner. */
  warps: number;
  /** Its whole state. */
  now: BodyState;
}
export const State: postcard.Codec<State> = postcard.struct({
  body: Handle,
  warps: postcard.u32,
  now: BodyState,
});

/** A shape in its own frame. */
export type Shape =
  /** A point. */
  | "point"
  /** A centred rectangle of this full width and height. */
  | { box: forms.Vec2 }
  /** A centred circle of this radius. */
  | { circle: number }
  /** Everything near a segment: its two ends, and the radius. */
  | { capsule: forms.Capsule }
  /** A polygon in either winding. */
  | { polygon: Array<forms.Vec2> }
  /** A line of segments, which cannot be a body. */
  | { chain: Array<forms.Vec2> };
export const Shape: postcard.Codec<Shape> = postcard.variants({
  point: null,
  box: forms.Vec2,
  circle: postcard.f32,
  capsule: forms.Capsule,
  polygon: postcard.list(forms.Vec2),
  chain: postcard.list(forms.Vec2),
});

/** What a body does on meeting something blocking. */
export type Response =
  /** Goes through. */
  | "pass"
  /** Ends its move there. */
  | "stop"
  /** Goes on along the surface. */
  | "slide"
  /** Slides as a platformer's character does. */
  | "walk"
  /** Flies by its velocity, and bounces. */
  | "ball"
  /** Is never blocked, and blocks others. */
  | "solid";
export const Response: postcard.Codec<Response> = postcard.variants({
  pass: null,
  stop: null,
  slide: null,
  walk: null,
  ball: null,
  solid: null,
});

/** How a surface treats balls. */
export interface Surface {
  /** Replaces the ball's own. */
  bounce: number | null;
  /** Replaces the ball's own. */
  friction: number | null;
  /** Speed added along the normal. */
  kick: number;
}
export const Surface: postcard.Codec<Surface> = postcard.struct({
  bounce: postcard.option(postcard.f32),
  friction: postcard.option(postcard.f32),
  kick: postcard.f32,
});

/** A body to add. */
export interface BodyDef {
  /** A point, box, circle, capsule or convex polygon. */
  shape: Shape;
  /** Where it starts. */
  pose: Pose;
  /** Given back with every result. */
  user: bigint;
  /** The layers that it is on. */
  layer: number;
  /** The layers that it meets. */
  mask: number;
  /** Bodies of one non-zero group ignore each other. */
  group: number;
  /** What it does when blocked. */
  response: Response;
  /** The steepest ground, in degrees. */
  maxSlope: number;
  /** For a walker: how far down it looks for ground. */
  snap: number;
  /** For a walker: the highest step that it climbs. */
  stepUp: number;
  /** For a body that stops: the layers whose first body ends its move. */
  stopAt: number;
  /** For a solid body: whether it blocks from one side only. */
  oneWay: boolean;
  /** That side, or the world's `up`. */
  openSide: forms.Vec2 | null;
  /** For a solid body: how it treats balls. */
  surface: Surface;
  /** For a ball: how it flies, or the defaults. */
  ball: Ball | null;
}
export const BodyDef: postcard.Codec<BodyDef> = postcard.struct({
  shape: Shape,
  pose: Pose,
  user: postcard.u64,
  layer: postcard.u32,
  mask: postcard.u32,
  group: postcard.u32,
  response: Response,
  maxSlope: postcard.f32,
  snap: postcard.f32,
  stepUp: postcard.f32,
  stopAt: postcard.u32,
  oneWay: postcard.bool,
  openSide: postcard.option(forms.Vec2),
  surface: Surface,
  ball: postcard.option(Ball),
});

/** All that there is to know of a body. */
export interface BodyInfo {
  /** Which it is, and where. */
  state: State;
  /** What it is. */
  def: BodyDef;
  /** Who may move it, or zero. */
  owner: number;
  /** What it follows. */
  attached: Attachment | null;
}
export const BodyInfo: postcard.Codec<BodyInfo> = postcard.struct({
  state: State,
  def: BodyDef,
  owner: postcard.u32,
  attached: postcard.option(Attachment),
});

/** A tile, static or body that something met. */
export type RawTarget =
  /** A tile. */
  | { tile: {
    /** Its kind. */
    kind: number;
    /** Its column and row. */
    cell: forms.Cell;
  } }
  /** A static. */
  | { static: {
    /** Its id. */
    id: number;
    /** Its user data. */
    user: bigint;
  } }
  /** A body. */
  | { body: {
    /** Its handle. */
    body: Handle;
    /** Its user data. */
    user: bigint;
  } };
export const RawTarget: postcard.Codec<RawTarget> = postcard.variants({
  tile: postcard.struct({
    kind: postcard.u8,
    cell: forms.Cell,
  }),
  static: postcard.struct({
    id: postcard.u32,
    user: postcard.u64,
  }),
  body: postcard.struct({
    body: Handle,
    user: postcard.u64,
  }),
});
export type Target = forms.Target;
export const Target: postcard.Codec<Target> = forms.Target(RawTarget);

/** An overlap that began, went on or ended. Of two bodies, `a` is the one with the lower slot. */
export interface Contact {
  /** The body. */
  a: Handle;
  /** Its user data. */
  aUser: bigint;
  /** What it overlaps. */
  b: Target;
  /** Out of `b`. */
  normal: forms.Vec2;
  /** How far `a` would have to go along the normal to be out. */
  depth: number;
  /** For an enter by moving, the fraction of the step at which the overlap began. */
  t: number;
}
export const Contact: postcard.Codec<Contact> = postcard.struct({
  a: Handle,
  aUser: postcard.u64,
  b: Target,
  normal: forms.Vec2,
  depth: postcard.f32,
  t: postcard.f32,
});

/** A surface that blocked a move. */
export interface Hit {
  /** The body that moved. */
  a: Handle;
  /** Its user data. */
  aUser: bigint;
  /** What blocked it. */
  b: Target;
  /** Where they touched. */
  point: forms.Vec2;
  /** Out of `b`. */
  normal: forms.Vec2;
  /** The fraction of the move that was done. */
  t: number;
  /** For a ball, how fast it met the surface. */
  speed: number;
}
export const Hit: postcard.Codec<Hit> = postcard.struct({
  a: Handle,
  aUser: postcard.u64,
  b: Target,
  point: forms.Vec2,
  normal: forms.Vec2,
  t: postcard.f32,
  speed: postcard.f32,
});

/** One tick's reliable results. Read its fields in order. */
export interface Batch {
  /** Counts up from 1 on each connection. */
  number: number;
  /** The tick that ended. */
  tick: number;
  /** The number of the client's last move that is done with. */
  applied: number;
  /** Whether this lists all that there is, not what changed. What it leaves out has ended. */
  resync: boolean;
  /** Whether the room ticks only when it is stepped. */
  paused: boolean;
  /** The client's moves that were dropped since the last batch. */
  refused: Array<Refusal>;
  /** Cells that were edited. */
  tiles: Array<TileEdit>;
  /** Statics that were switched. */
  statics: Array<Switch>;
  /** Bodies that came into sight, or whose definition or owner changed. */
  appeared: Array<BodyInfo>;
  /** Bodies that came to rest, and are in no `Update` until they move again. */
  settled: Array<State>;
  /** Contacts that began, or came into sight. */
  entered: Array<Contact>;
  /** Contacts that ended, or went out of sight. */
  exited: Array<Contact>;
  /** Surfaces that blocked a move. */
  hits: Array<Hit>;
  /** Bodies that were removed, or went out of sight. */
  gone: Array<Handle>;
}
export const Batch: postcard.Codec<Batch> = postcard.struct({
  number: postcard.count,
  tick: postcard.count,
  applied: postcard.count,
  resync: postcard.bool,
  paused: postcard.bool,
  refused: postcard.list(Refusal),
  tiles: postcard.list(TileEdit),
  statics: postcard.list(Switch),
  appeared: postcard.list(BodyInfo),
  settled: postcard.list(State),
  entered: postcard.list(Contact),
  exited: postcard.list(Contact),
  hits: postcard.list(Hit),
  gone: postcard.list(Handle),
});

/** Whether something blocks. See `carom_core::Role`. */
export type Blocking =
  /** From all sides. */
  | "solid"
  /** From its open side. */
  | "one_way"
  /** Not at all. */
  | "trigger";
export const Blocking: postcard.Codec<Blocking> = postcard.variants({
  solid: null,
  one_way: null,
  trigger: null,
});

/** One option of a body. It replaces what the definition says. */
export type BodyOption =
  /** The steepest ground, in degrees. */
  | { maxSlope: number }
  /** For a walker: how far down it looks for ground. */
  | { snap: number }
  /** For a walker: the highest step that it climbs. */
  | { stepUp: number }
  /** For a body that stops: the layers whose first body ends its move. */
  | { stopAt: number }
  /** The layers that it is on. */
  | { layer: number }
  /** The layers that it meets. */
  | { mask: number }
  /** Bodies of one non-zero group ignore each other. */
  | { group: number }
  /** Given back with every result. */
  | { user: bigint }
  /** What it does when blocked. */
  | { response: Response }
  /** For a solid body: whether it blocks from one side only. */
  | { oneWay: boolean }
  /** That side, or the world's `up`. */
  | { openSide: forms.Vec2 | null }
  /** For a solid body: replaces a ball's bounce. */
  | { surfaceBounce: number | null }
  /** For a solid body: replaces a ball's friction. */
  | { surfaceFriction: number | null }
  /** For a solid body: the speed that it adds to a ball. */
  | { kick: number }
  /** For a ball: units a second. */
  | { velocity: forms.Vec2 }
  /** For a ball: degrees a second. */
  | { spin: number }
  /** For a ball: the share of its speed that it gets back from a surface. */
  | { bounce: number }
  /** For a ball: the coefficient of friction. */
  | { friction: number }
  /** For a ball: matters for impulses, and between balls. */
  | { ballMass: number }
  /** For a ball: the share of gravity that it feels. */
  | { gravityScale: number }
  /** For a ball: whether it bounces off other balls that have this set. */
  | { hitsBalls: boolean }
  /** The layers whose bodies block it. */
  | { blockMask: number }
  /** The layers whose bodies it shoves along. */
  | { pushMask: number }
  /** The layers whose bodies are moved apart from it. */
  | { separateMask: number }
  /** The heavier of two bodies is moved less when they are separated. */
  | { mass: number }
  /** The most that a step moves it out of what it is inside. */
  | { pushOut: number }
  /** How far a move is shifted to pass a corner. */
  | { corner: number }
  /** Its own `up`, or the world's. */
  | { up: forms.Vec2 | null }
  /** For a ball: its speed falls by e to the minus this in a second. */
  | { damping: number }
  /** For a ball: whether it stays where it is until it is released. */
  | { held: boolean }
  /** For a solid body: how fast its surface runs, as a conveyor does. */
  | { surfaceVelocity: forms.Vec2 };
export const BodyOption: postcard.Codec<BodyOption> = postcard.variants({
  maxSlope: postcard.f32,
  snap: postcard.f32,
  stepUp: postcard.f32,
  stopAt: postcard.u32,
  layer: postcard.u32,
  mask: postcard.u32,
  group: postcard.u32,
  user: postcard.u64,
  response: Response,
  oneWay: postcard.bool,
  openSide: postcard.option(forms.Vec2),
  surfaceBounce: postcard.option(postcard.f32),
  surfaceFriction: postcard.option(postcard.f32),
  kick: postcard.f32,
  velocity: forms.Vec2,
  spin: postcard.f32,
  bounce: postcard.f32,
  friction: postcard.f32,
  ballMass: postcard.f32,
  gravityScale: postcard.f32,
  hitsBalls: postcard.bool,
  blockMask: postcard.u32,
  pushMask: postcard.u32,
  separateMask: postcard.u32,
  mass: postcard.f32,
  pushOut: postcard.f32,
  corner: postcard.f32,
  up: postcard.option(forms.Vec2),
  damping: postcard.f32,
  held: postcard.bool,
  surfaceVelocity: forms.Vec2,
});

/** Where a ray or a cast met something. */
export interface CastHit {
  /** What it met. */
  b: Target;
  /** Where. */
  point: forms.Vec2;
  /** Out of `b`. */
  normal: forms.Vec2;
  /** The fraction of its length. */
  t: number;
  /** Whether it started inside `b`. */
  inside: boolean;
}
export const CastHit: postcard.Codec<CastHit> = postcard.struct({
  b: Target,
  point: forms.Vec2,
  normal: forms.Vec2,
  t: postcard.f32,
  inside: postcard.bool,
});

/** A level that lies at an offset in a world. See `carom_core::Chunk`. */
export interface Chunk {
  /** Counts up from 1. Where two overlap, the cells of the higher count, unless they are empty. */
  id: number;
  /** Where the origin of its level's coordinates is. */
  at: forms.Vec2;
  /** The world's cell in which its first lies, if it has tiles. */
  firstCell: forms.Cell | null;
  /** The world's id for its first static. The rest count up from that. */
  firstStatic: number;
  /** The world's number for each of its level's tile kinds, the empty one included. */
  kinds: Uint8Array;
  /** Whether it stands for one added static. */
  isStatic: boolean;
}
export const Chunk: postcard.Codec<Chunk> = postcard.struct({
  id: postcard.u32,
  at: forms.Vec2,
  firstCell: postcard.option(forms.Cell),
  firstStatic: postcard.u32,
  kinds: postcard.bytes,
  isStatic: postcard.bool,
});

/** What has changed among the chunks that a client is told of. Read its fields in order. */
export interface ChunkNews {
  /** Whether to drop all the chunks and the lattice first. */
  resync: boolean;
  /** A level whose grid has no cells, but the world's origin, cell size and kinds, if those have changed. */
  lattice: Uint8Array | null;
  /** Chunks that were removed, or are now far away. Their edits and switches go with them. */
  gone: Array<number>;
  /** Chunks that were added or came near, each with its level, which was sent before. */
  appeared: Array<[Chunk, Uint8Array]>;
  /** Cells of chunks that were edited, each with its chunk. An edit to empty hides what lies below, unless the chunk's own cell is empty. */
  tiles: Array<[number, TileEdit]>;
  /** Statics of chunks that were switched or removed. */
  statics: Array<Switch>;
  /** Levels that need be kept no longer. The server will send one again if it is needed. */
  forgotten: Array<Uint8Array>;
}
export const ChunkNews: postcard.Codec<ChunkNews> = postcard.struct({
  resync: postcard.bool,
  lattice: postcard.option(postcard.byteArray(32)),
  gone: postcard.list(postcard.u32),
  appeared: postcard.list(postcard.tuple(Chunk, postcard.byteArray(32))),
  tiles: postcard.list(postcard.tuple(postcard.u32, TileEdit)),
  statics: postcard.list(Switch),
  forgotten: postcard.list(postcard.byteArray(32)),
});

/** A displacement to ask for. */
export interface Move {
  /** How far. */
  by: forms.Vec2;
  /** Degrees to turn on the way. */
  turn: number;
  /** Whether to ignore the one-way surfaces that the body stands on. */
  drop: boolean;
}
export const Move: postcard.Codec<Move> = postcard.struct({
  by: forms.Vec2,
  turn: postcard.f32,
  drop: postcard.bool,
});

/** A move of a client's own body. */
export interface PlayerMove {
  /** The tick that it is meant for. Zero means the next. */
  tick: number;
  /** The number of the request that must run before it, or zero. */
  after: number;
  /** The body. */
  body: Handle;
  /** The body's `State::warps` as the client knew it. A later teleport cancels the move. */
  warps: number;
  /** The move. */
  motion: Move;
}
export const PlayerMove: postcard.Codec<PlayerMove> = postcard.struct({
  tick: postcard.count,
  after: postcard.count,
  body: Handle,
  warps: postcard.u32,
  motion: Move,
});

/** A client's moves that the server may not have yet, and its acknowledgement. */
export interface Input {
  /** The number of the last `Batch` that the client has dealt with. */
  ack: number;
  /** The number of the first move here. The rest count up from it, and a member's first is 1. */
  first: number;
  /** The moves, oldest first. */
  moves: Array<PlayerMove>;
}
export const Input: postcard.Codec<Input> = postcard.struct({
  ack: postcard.count,
  first: postcard.count,
  moves: postcard.list(PlayerMove),
});

/** How often a client's own bodies were not where it had predicted, since it joined. */
export interface Corrections {
  /** How many times. */
  count: number;
  /** By how far in all. */
  distance: number;
  /** By how far at most. */
  largest: number;
}
export const Corrections: postcard.Codec<Corrections> = postcard.struct({
  count: postcard.count,
  distance: postcard.f64,
  largest: postcard.f32,
});

/** What a client sends in a datagram. */
export type ClientDatagram =
  /** Moves and an acknowledgement. */
  | { input: Input }
  /** The client's corrections so far, which only the room's statistics use. */
  | { corrections: Corrections };
export const ClientDatagram: postcard.Codec<ClientDatagram> = postcard.variants({
  input: Input,
  corrections: Corrections,
});

/** What a client may do in its room. */
export type Role =
  /** Moves its own bodies and sees what is near them. */
  | "player"
  /** May do anything. */
  | "backend"
  /** Only looks. */
  | "spectator";
export const Role: postcard.Codec<Role> = postcard.variants({
  player: null,
  backend: null,
  spectator: null,
});

/** Asks to enter a room. */
export interface Hello {
  /** The newest protocol version that the client speaks. It is the first field in every version. */
  version: number;
  /** The oldest that it speaks. It is the second field in every version. */
  oldestVersion: number;
  /** The simulation version with which the client predicts, or zero. */
  simulation: number;
  /** The room, made if need be. With none, a backend gets a private stepped room with no level. */
  room: string | null;
  /** The role wanted. */
  role: Role;
  /** A name for people. The player named by a token replaces it. */
  name: string;
  /** A token, if the server wants one. */
  token: string | null;
  /** The key from an earlier `Welcome`, which stands in for the token. */
  resume: Uint8Array | null;
}
export const Hello: postcard.Codec<Hello> = postcard.struct({
  version: postcard.u32,
  oldestVersion: postcard.u32,
  simulation: postcard.u32,
  room: postcard.option(postcard.text),
  role: Role,
  name: postcard.text,
  token: postcard.option(postcard.text),
  resume: postcard.option(postcard.byteArray(16)),
});

/** A named point in a level. */
export interface Marker {
  /** Its own name. */
  name: string;
  /** What sort of thing it marks. */
  class: string;
  /** Where it is. */
  at: forms.Vec2;
  /** Its properties, each a name and a value. */
  properties: Array<[string, string]>;
}
export const Marker: postcard.Codec<Marker> = postcard.struct({
  name: postcard.text,
  class: postcard.text,
  at: forms.Vec2,
  properties: postcard.list(postcard.tuple(postcard.text, postcard.text)),
});

/** The object or tile that a static was made from. */
export interface Label {
  /** The kind that the level's rules gave it. */
  kind: string;
  /** Its own name, which may be empty. */
  name: string;
  /** Its class, which may be empty. */
  class: string;
  /** Its properties, each a name and a value. */
  properties: Array<[string, string]>;
}
export const Label: postcard.Codec<Label> = postcard.struct({
  kind: postcard.text,
  name: postcard.text,
  class: postcard.text,
  properties: postcard.list(postcard.tuple(postcard.text, postcard.text)),
});

/** The names in a level, which the core has no use for. */
export interface Labels {
  /** Named points. */
  markers: Array<Marker>;
  /** The different labels that statics have. */
  labels: Array<Label>;
  /** For each static that came from a level file, by id, the index of its label. */
  ofStatic: Array<number>;
}
export const Labels: postcard.Codec<Labels> = postcard.struct({
  markers: postcard.list(Marker),
  labels: postcard.list(Label),
  ofStatic: postcard.list(postcard.u32),
});

/** A level for clients that have the core. */
export interface LevelPackage {
  /** The tiles and statics, as `carom_core::Level::to_bytes` writes them. */
  geometry: Uint8Array;
  /** The names that go with them. */
  labels: Labels;
}
export const LevelPackage: postcard.Codec<LevelPackage> = postcard.struct({
  geometry: postcard.bytes,
  labels: Labels,
});

/** What a tile kind or a static does to bodies. */
export interface Material {
  /** Whether it blocks. */
  blocking: Blocking;
  /** The layers that it is on. */
  layer: number;
  /** The side from which it blocks if it is one-way, or the world's `up`. */
  openSide: forms.Vec2 | null;
  /** How it treats balls. */
  surface: Surface;
}
export const Material: postcard.Codec<Material> = postcard.struct({
  blocking: Blocking,
  layer: postcard.u32,
  openSide: postcard.option(forms.Vec2),
  surface: Surface,
});

/** What a cell can hold. See `carom_core::TileKind`. */
export interface TileKind {
  /** A name for people and scripts. */
  name: string;
  /** The convex part of the unit cell that it fills, or all of it. */
  outline: Array<forms.Vec2> | null;
  /** What it does to bodies. */
  material: Material;
}
export const TileKind: postcard.Codec<TileKind> = postcard.struct({
  name: postcard.text,
  outline: postcard.option(postcard.list(forms.Vec2)),
  material: Material,
});

/** A tile grid. */
export interface Tiles {
  /** The number of columns. */
  columns: number;
  /** The number of rows. */
  rows: number;
  /** The width and height of a cell. */
  cellSize: forms.Vec2;
  /** The top-left corner of the first cell. */
  origin: forms.Vec2;
  /** The kinds numbered from 1, since 0 is always empty. */
  kinds: Array<TileKind>;
  /** The bits that each cell takes: 1, 2, 4 or 8. */
  bits: number;
  /** Row after row with no padding, the first cell in a byte's high bits. */
  cells: Uint8Array;
}
export const Tiles: postcard.Codec<Tiles> = postcard.struct({
  columns: postcard.u32,
  rows: postcard.u32,
  cellSize: forms.Vec2,
  origin: forms.Vec2,
  kinds: postcard.list(TileKind),
  bits: postcard.u8,
  cells: postcard.bytes,
});

/** A fixed shape. See `carom_core::StaticDef`. */
export interface StaticDef {
  /** Any shape but a point. */
  shape: Shape;
  /** Where it is. */
  pose: Pose;
  /** What it does to bodies. */
  material: Material;
  /** Given back with every result. */
  user: bigint;
}
export const StaticDef: postcard.Codec<StaticDef> = postcard.struct({
  shape: Shape,
  pose: Pose,
  material: Material,
  user: postcard.u64,
});

/** Tiles and statics. */
export interface PlainLevel {
  /** The tile grid, if there is one. */
  tiles: Tiles | null;
  /** The statics, by id. */
  statics: Array<StaticDef>;
}
export const PlainLevel: postcard.Codec<PlainLevel> = postcard.struct({
  tiles: postcard.option(Tiles),
  statics: postcard.list(StaticDef),
});

/** The level that a private room is to have. */
export type LevelSource =
  /** One that the client's core built. */
  | { package: LevelPackage }
  /** One for the server to build. */
  | { plain: PlainLevel }
  /** One of the server's own. The empty name is its default. */
  | { named: string };
export const LevelSource: postcard.Codec<LevelSource> = postcard.variants({
  package: LevelPackage,
  plain: PlainLevel,
  named: postcard.text,
});

/** A point of a `Path`. */
export interface Waypoint {
  /** Where the body is then. */
  at: forms.Vec2;
  /** Its angle then, or the same as at the point before. */
  angle: number | null;
  /** How many ticks after the point before it is reached. At least 1. */
  ticks: number;
}
export const Waypoint: postcard.Codec<Waypoint> = postcard.struct({
  at: forms.Vec2,
  angle: postcard.option(postcard.f32),
  ticks: postcard.u32,
});

/** Poses at ticks, joined by straight lines. */
export interface Path {
  /** The points after the start. */
  points: Array<Waypoint>;
  /** Whether it goes on from the last point to the first, for ever. */
  repeats: boolean;
}
export const Path: postcard.Codec<Path> = postcard.struct({
  points: postcard.list(Waypoint),
  repeats: postcard.bool,
});

/** A change to a world. One that fails for any of its items changes nothing. */
export type Command =
  /** Adds bodies. Gives `Reply::Added`. */
  | { add: Array<BodyDef> }
  /** Removes bodies. */
  | { remove: Array<Handle> }
  /** Teleports bodies. */
  | { place: Array<[Handle, forms.Vec2]> }
  /** Teleports bodies, and turns them. */
  | { placePose: Array<[Handle, Pose]> }
  /** Asks for moves, which the next step makes. */
  | { move: Array<[Handle, Move]> }
  /** Changes bodies' layers and masks, given in that order. */
  | { setFilter: Array<[Handle, [number, number]]> }
  /** Changes bodies' groups. */
  | { setGroup: Array<[Handle, number]> }
  /** Changes bodies' shapes. */
  | { setShape: Array<[Handle, Shape]> }
  /** Changes bodies' user data. */
  | { setUser: Array<[Handle, bigint]> }
  /** Makes bodies follow others. */
  | { attach: Array<[Handle, Attachment]> }
  /** Lets attached bodies go. */
  | { detach: Array<Handle> }
  /** Sets how balls are moving. */
  | { setVelocity: Array<[Handle, Flight]> }
  /** Gives balls an impulse. */
  | { impulse: Array<[Handle, forms.Vec2]> }
  /** Edits cells. */
  | { setTile: Array<TileEdit> }
  /** Switches statics off and on. */
  | { switch: Array<Switch> }
  /** Saves the world in the room's one slot. */
  | "save"
  /** Restores what was saved, and keeps it. */
  | "restore"
  /** Restores a snapshot that `Query::Snapshot` gave. */
  | { load: Uint8Array }
  /** As `Add`, with more options for each body. */
  | { addWith: Array<[BodyDef, Array<BodyOption>]> }
  /** Changes these options of a body, and leaves the rest. */
  | { set: [Handle, Array<BodyOption>] }
  /** Changes everything about a body but its pose. */
  | { redefine: [Handle, BodyDef, Array<BodyOption>] }
  /** Changes the acceleration of balls. */
  | { setGravity: forms.Vec2 }
  /** Adds each static of a level that has no tiles, by itself. Gives `Reply::AddedStatics`. */
  | { addStatic: LevelSource }
  /** Removes statics: added ones, or those of the level or of a chunk. */
  | { removeStatic: Array<number> }
  /** Adds a level's tiles, statics and markers to the world's. Gives `Reply::AddedChunk`. */
  | { addChunk: {
    /** The level. */
    level: LevelSource;
    /** Where the origin of its coordinates is to be. */
    at: forms.Vec2;
  } }
  /** Removes a chunk, with its edits. */
  | { removeChunk: number }
  /** As `Load`, though the snapshot is of another level or other settings. Gives `Reply::Migrated`. */
  | { migrate: Uint8Array }
  /** Has solid bodies follow paths from where they are. One with no points stops. */
  | { setPath: Array<[Handle, Path]> }
  /** Replaces the game's own data on bodies, with at most 256 bytes each. */
  | { setData: Array<[Handle, Uint8Array]> };
export const Command: postcard.Codec<Command> = postcard.variants({
  add: postcard.list(BodyDef),
  remove: postcard.list(Handle),
  place: postcard.list(postcard.tuple(Handle, forms.Vec2)),
  placePose: postcard.list(postcard.tuple(Handle, Pose)),
  move: postcard.list(postcard.tuple(Handle, Move)),
  setFilter: postcard.list(postcard.tuple(Handle, postcard.tuple(postcard.u32, postcard.u32))),
  setGroup: postcard.list(postcard.tuple(Handle, postcard.u32)),
  setShape: postcard.list(postcard.tuple(Handle, Shape)),
  setUser: postcard.list(postcard.tuple(Handle, postcard.u64)),
  attach: postcard.list(postcard.tuple(Handle, Attachment)),
  detach: postcard.list(Handle),
  setVelocity: postcard.list(postcard.tuple(Handle, Flight)),
  impulse: postcard.list(postcard.tuple(Handle, forms.Vec2)),
  setTile: postcard.list(TileEdit),
  switch: postcard.list(Switch),
  save: null,
  restore: null,
  load: postcard.bytes,
  addWith: postcard.list(postcard.tuple(BodyDef, postcard.list(BodyOption))),
  set: postcard.tuple(Handle, postcard.list(BodyOption)),
  redefine: postcard.tuple(Handle, BodyDef, postcard.list(BodyOption)),
  setGravity: forms.Vec2,
  addStatic: LevelSource,
  removeStatic: postcard.list(postcard.u32),
  addChunk: postcard.struct({
    level: LevelSource,
    at: forms.Vec2,
  }),
  removeChunk: postcard.u32,
  migrate: postcard.bytes,
  setPath: postcard.list(postcard.tuple(Handle, Path)),
  setData: postcard.list(postcard.tuple(Handle, postcard.bytes)),
});

/** What probes take notice of. */
export interface Filter {
  /** The layers to see. */
  mask: number;
  /** A body not to see. */
  ignore: Handle | null;
  /** A group not to see, or zero. */
  ignoreGroup: number;
  /** Whether rays, casts and `Closest` meet trigger tiles and statics. The others always do. */
  triggers: boolean;
  /** Whether to see bodies that are not solid. */
  bodies: boolean;
  /** The past time, in ticks, at which to see the bodies, or now. */
  time: number | null;
}
export const Filter: postcard.Codec<Filter> = postcard.struct({
  mask: postcard.u32,
  ignore: postcard.option(Handle),
  ignoreGroup: postcard.u32,
  triggers: postcard.bool,
  bodies: postcard.bool,
  time: postcard.option(postcard.f64),
});

/** How much a probe finds. */
export type Want =
  /** The earliest hit, or the deepest overlap. */
  | "first"
  /** One at most, whichever is cheapest to be sure of. */
  | "any"
  /** Everything, earliest or deepest first. */
  | "all";
export const Want: postcard.Codec<Want> = postcard.variants({
  first: null,
  any: null,
  all: null,
});

/** One search of the world. Each is answered by the `Found` named. */
export type Probe =
  /** What holds this point. Gives `Point`. */
  | { point: forms.Vec2 }
  /** What a shape overlaps. Gives `Overlaps`. */
  | { overlap: {
    /** The shape. */
    shape: Shape;
    /** Where it is. */
    pose: Pose;
    /** How much to find. */
    want: Want;
  } }
  /** What a ray meets. Gives `Hits`. */
  | { ray: {
    /** Where it starts. */
    from: forms.Vec2;
    /** Where it ends. */
    to: forms.Vec2;
    /** How much to find. */
    want: Want;
  } }
  /** What a moving shape meets. Gives `Hits`. */
  | { cast: {
    /** The shape. */
    shape: Shape;
    /** Where it starts. */
    pose: Pose;
    /** How far it moves. */
    by: forms.Vec2;
    /** How much to find. */
    want: Want;
  } }
  /** The nearest point of anything. Gives `Closest`. */
  | { closest: {
    /** The point to search from. */
    to: forms.Vec2;
    /** How far to search. */
    within: number;
  } };
export const Probe: postcard.Codec<Probe> = postcard.variants({
  point: forms.Vec2,
  overlap: postcard.struct({
    shape: Shape,
    pose: Pose,
    want: Want,
  }),
  ray: postcard.struct({
    from: forms.Vec2,
    to: forms.Vec2,
    want: Want,
  }),
  cast: postcard.struct({
    shape: Shape,
    pose: Pose,
    by: forms.Vec2,
    want: Want,
  }),
  closest: postcard.struct({
    to: forms.Vec2,
    within: postcard.f32,
  }),
});

/** A question that changes nothing. Each is answered by the `Reply` named. */
export type Query =
  /** Where these bodies are. Gives `States`. */
  | { states: Array<Handle> }
  /** What these bodies are. Gives `Definitions`. */
  | { definitions: Array<Handle> }
  /** Which bodies there are, in an area or in all. Gives `Bodies`. */
  | { bodies: Area | null }
  /** What is in these cells. Gives `Tiles`. */
  | { tiles: Array<forms.Cell> }
  /** What these probes meet. Gives `Found`. */
  | { probe: [Filter, Array<Probe>] }
  /** What this move would do. Gives `Tried`. */
  | { tryMove: [Handle, Move] }
  /** The hash of the world's state. Gives `Hash`. */
  | "hash"
  /** The world's state. Gives `Snapshot`. */
  | "snapshot"
  /** The outlines of what is in an area. Gives `Drawing`. */
  | { draw: Area }
  /** What these bodies stand on, and the walls that they hit. Gives `Footing`. */
  | { footing: Array<Handle> }
  /** The lattice of the world's tiles, with the kinds that chunks have brought. Gives `Lattice`. */
  | "lattice"
  /** The game's own data on these bodies. Gives `Data`. */
  | { data: Array<Handle> };
export const Query: postcard.Codec<Query> = postcard.variants({
  states: postcard.list(Handle),
  definitions: postcard.list(Handle),
  bodies: postcard.option(Area),
  tiles: postcard.list(forms.Cell),
  probe: postcard.tuple(Filter, postcard.list(Probe)),
  tryMove: postcard.tuple(Handle, Move),
  hash: null,
  snapshot: null,
  draw: Area,
  footing: postcard.list(Handle),
  lattice: null,
  data: postcard.list(Handle),
});

/** Which of a step's larger arrays to send. */
export interface Step {
  /** Whether to fill `Report::stayed`. */
  stayed: boolean;
  /** Whether to fill `Report::moved`. */
  moved: boolean;
}
export const Step: postcard.Codec<Step> = postcard.struct({
  stayed: postcard.bool,
  moved: postcard.bool,
});

/** Whose events a client is sent. */
export type Events =
  /** Nobody's. */
  | "none"
  /** Those of its own bodies. */
  | "own"
  /** Those of every body in its sight. */
  | "seen";
export const Events: postcard.Codec<Events> = postcard.variants({
  none: null,
  own: null,
  seen: null,
});

/** What a client wants to be sent every tick. */
export interface Watch {
  /** The part of the world to see, or all. A player sees no further than its range in any case. */
  area: Area | null;
  /** Whether to be told of bodies other than its own. */
  bodies: boolean;
  /** Whose contacts to be told of. */
  events: Events;
  /** Whether to be told of those bodies' hits too. */
  hits: boolean;
}
export const Watch: postcard.Codec<Watch> = postcard.struct({
  area: postcard.option(Area),
  bodies: postcard.bool,
  events: Events,
  hits: postcard.bool,
});

/** Where a spawned body starts. While a player has a body, only the last two are allowed. */
export type Place =
  /** At a spawn marker if the room allows that and has a free one, else as `Random`. */
  | "any"
  /** At a free spot that the server picks. */
  | "random"
  /** At the spawn marker with this name. */
  | { marker: string }
  /** At this free spot. */
  | { at: forms.Vec2 }
  /** Where one of the player's bodies is, as a bullet does. */
  | { from: Handle }
  /** On one of the player's bodies, which it then follows. */
  | { attached: Attachment };
export const Place: postcard.Codec<Place> = postcard.variants({
  any: null,
  random: null,
  marker: postcard.text,
  at: forms.Vec2,
  from: Handle,
  attached: Attachment,
});

/** A player's wish for a body. */
export interface Spawn {
  /** What it is. The position is not used. */
  def: BodyDef;
  /** Where it starts. */
  place: Place;
}
export const Spawn: postcard.Codec<Spawn> = postcard.struct({
  def: BodyDef,
  place: Place,
});

/** Who a game message is for. */
export type Recipient =
  /** Every backend. */
  | "backends"
  /** One member. */
  | { member: number }
  /** Every other member. */
  | "everyone";
export const Recipient: postcard.Codec<Recipient> = postcard.variants({
  backends: null,
  member: postcard.u32,
  everyone: null,
});

/** The settings of a world. See `carom_core::Settings`. */
export interface WorldSettings {
  /** The direction that is up. */
  up: forms.Vec2;
  /** The acceleration of balls. */
  gravity: forms.Vec2;
  /** Ticks a second. */
  rate: number;
  /** Substeps a tick for balls. */
  substeps: number;
  /** How many ticks back a query may look. */
  history: number;
  /** The size of a pixel in the level's units. */
  unit: number;
  /** The most bodies. */
  maxBodies: number;
  /** The most contacts in one step. */
  maxContacts: number;
  /** Whether stays are reported. */
  stays: boolean;
  /** Whether moved records are. */
  moved: boolean;
  /** Whether contacts have a normal and a depth. */
  normals: boolean;
  /** Whether hits are reported. */
  hits: boolean;
}
export const WorldSettings: postcard.Codec<WorldSettings> = postcard.struct({
  up: forms.Vec2,
  gravity: forms.Vec2,
  rate: postcard.f32,
  substeps: postcard.u32,
  history: postcard.u32,
  unit: postcard.f32,
  maxBodies: postcard.u32,
  maxContacts: postcard.u32,
  stays: postcard.bool,
  moved: postcard.bool,
  normals: postcard.bool,
  hits: postcard.bool,
});

/** Who is to be kicked. */
export type Who =
  /** One member, of any role. */
  | { member: number }
  /** The players and spectators of this name. */
  | { player: string };
export const Who: postcard.Codec<Who> = postcard.variants({
  member: postcard.u32,
  player: postcard.text,
});

/** An order about who may be in a room. Each `reason` is told to the clients that it closes, and has at most `MAX_GAME_MESSAGE` bytes. */
export type Control =
  /** Ends a member's place, with its bodies. It is closed with `Forbidden`, and may join again. */
  | { kick: {
    /** Who. */
    who: Who;
    /** Why. */
    reason: string;
  } }
  /** Kicks the players and spectators of a name, and refuses that name for a time. */
  | { ban: {
    /** The name. Only one that a token gives cannot be changed. */
    player: string;
    /** For how long, in place of any earlier ban. Zero lifts it. */
    seconds: number;
    /** Why. */
    reason: string;
  } }
  /** Ends the room. Every client is closed with `RoomEnded`. */
  | { close: {
    /** Why. */
    reason: string;
  } };
export const Control: postcard.Codec<Control> = postcard.variants({
  kick: postcard.struct({
    who: Who,
    reason: postcard.text,
  }),
  ban: postcard.struct({
    player: postcard.text,
    seconds: postcard.u32,
    reason: postcard.text,
  }),
  close: postcard.struct({
    reason: postcard.text,
  }),
});

/** A bullet with lag compensation. */
export interface Shot {
  /** The bullet, whose response is `Stop`. */
  def: BodyDef;
  /** The player's body that it starts from. */
  from: Handle;
  /** Units a second, up to the players' `speed`. */
  velocity: forms.Vec2;
  /** The view time at which it starts, within the room's history. */
  time: number;
}
export const Shot: postcard.Codec<Shot> = postcard.struct({
  def: BodyDef,
  from: Handle,
  velocity: forms.Vec2,
  time: postcard.f64,
});

/** Something asked of a room. The answer is `Reply::Done` unless another is named. */
export type Request =
  /** Changes the world. A player may remove, reshape or label the bodies that it spawned. */
  | { command: Command }
  /** Reads the world. A player may ask only of what is in its range. */
  | { query: Query }
  /** Backends: steps a paused room, or waits for a running room's next tick. Gives `Reply::Report`. */
  | { step: Step }
  /** Starts or changes what is sent every tick. The first is answered with a resync. */
  | { watch: Watch }
  /** Players: makes a body of their own, within the room's rules. Gives `Reply::Spawned`. */
  | { spawn: Spawn }
  /** Backends: hands a body to a member. */
  | { give: {
    /** The body. */
    body: Handle;
    /** Its new owner, or zero for none. */
    to: number;
  } }
  /** Sends a game message. */
  | { send: {
    /** Who gets it. Players can reach only backends. */
    to: Recipient;
    /** At most `MAX_GAME_MESSAGE` bytes. */
    data: Uint8Array;
  } }
  /** Backends: stops or restarts the room's clock. */
  | { pause: boolean }
  /** Backends: from now on, each report covers every tick since the last. A restore keeps only the contacts. */
  | "collect"
  /** The backend of a private room: replaces its world. */
  | { setup: {
    /** The new world's settings. */
    settings: WorldSettings;
    /** Its level. */
    level: LevelSource;
  } }
  /** Asks for the level in the core's own format, as a `ServerMessage::Level`. */
  | "level"
  /** Asks for it in plain types, as a `ServerMessage::Description`. */
  | "describe"
  /** Backends and spectators: asks how the room is running. Gives `Reply::Stats`. */
  | { stats: {
    /** Leaves out the profiles of this tick and earlier ones. */
    since: number;
  } }
  /** Backends and spectators: asks for the contacts of the bodies here. Gives `Reply::Contacts`. */
  | { contacts: Area }
  /** Does nothing, for timing a round trip. */
  | "ping"
  /** As `Spawn`, with more options for the body. */
  | { spawnWith: [Spawn, Array<BodyOption>] }
  /** Backends: kicks, bans, or closes the room. */
  | { control: Control }
  /** Backends and spectators: asks who owns these bodies. Gives `Reply::Owners`. */
  | { owners: Array<Handle> }
  /** Backends: lets a player's body start one arc of the fall rule with more speed, as from a spring. */
  | { launch: {
    /** The body. */
    body: Handle;
    /** Its speed along `up`, in units a second. */
    speed: number;
  } }
  /** Backends: frees a body from the fall rule, or puts it back under it. */
  | { exempt: {
    /** The body. */
    body: Handle;
    /** Whether it may fly. */
    exempt: boolean;
  } }
  /** Backends: lets a player see and query around bodies that it does not own. */
  | { seeFrom: {
    /** The player. */
    member: number;
    /** At most 64 bodies, which replace those given before. */
    bodies: Array<Handle>;
  } }
  /** Players: fires a bullet in the past that they saw. The server flies it. Gives `Reply::Spawned`. */
  | { fire: Shot };
export const Request: postcard.Codec<Request> = postcard.variants({
  command: Command,
  query: Query,
  step: Step,
  watch: Watch,
  spawn: Spawn,
  give: postcard.struct({
    body: Handle,
    to: postcard.u32,
  }),
  send: postcard.struct({
    to: Recipient,
    data: postcard.bytes,
  }),
  pause: postcard.bool,
  collect: null,
  setup: postcard.struct({
    settings: WorldSettings,
    level: LevelSource,
  }),
  level: null,
  describe: null,
  stats: postcard.struct({
    since: postcard.count,
  }),
  contacts: Area,
  ping: null,
  spawnWith: postcard.tuple(Spawn, postcard.list(BodyOption)),
  control: Control,
  owners: postcard.list(Handle),
  launch: postcard.struct({
    body: Handle,
    speed: postcard.f32,
  }),
  exempt: postcard.struct({
    body: Handle,
    exempt: postcard.bool,
  }),
  seeFrom: postcard.struct({
    member: postcard.u32,
    bodies: postcard.list(Handle),
  }),
  fire: Shot,
});

/** What a client sends on its stream. */
export type ClientMessage =
  /** The first message. In version 2 a later one asks to move to another room. */
  | { hello: Hello }
  /** Asks for something, and gets exactly one `ServerMessage::Reply`. */
  | { request: {
    /** Counts up from 1 on each connection. */
    number: number;
    /** What is asked. */
    request: Request;
  } };
export const ClientMessage: postcard.Codec<ClientMessage> = postcard.variants({
  hello: Hello,
  request: postcard.struct({
    number: postcard.count,
    request: Request,
  }),
});

/** The nearest point of something. */
export interface Closest {
  /** What it is a point of. */
  b: Target;
  /** The point. */
  point: forms.Vec2;
  /** Out of `b`. */
  normal: forms.Vec2;
  /** How far away it is. */
  distance: number;
  /** Whether the search started inside `b`. */
  inside: boolean;
}
export const Closest: postcard.Codec<Closest> = postcard.struct({
  b: Target,
  point: forms.Vec2,
  normal: forms.Vec2,
  distance: postcard.f32,
  inside: postcard.bool,
});

/** The uniform grid that indexes the statics. */
export interface StaticGrid {
  /** The top-left corner of the first cell. */
  origin: forms.Vec2;
  /** The side of a cell. */
  cellSize: number;
  /** The number of columns. */
  columns: number;
  /** The number of rows. */
  rows: number;
  /** How many convex pieces each cell lists, row by row. */
  loads: Array<number>;
}
export const StaticGrid: postcard.Codec<StaticGrid> = postcard.struct({
  origin: forms.Vec2,
  cellSize: postcard.f32,
  columns: postcard.u32,
  rows: postcard.u32,
  loads: postcard.list(postcard.u32),
});

/** A level in plain types, for clients that lack the core. */
export interface Description {
  /** The tiles and statics, without any edits. */
  level: PlainLevel;
  /** The names that go with them. */
  labels: Labels;
  /** The rectangle around them, if there are any. */
  bounds: Area | null;
  /** The index of the statics. */
  staticGrid: StaticGrid;
}
export const Description: postcard.Codec<Description> = postcard.struct({
  level: PlainLevel,
  labels: Labels,
  bounds: postcard.option(Area),
  staticGrid: StaticGrid,
});

/** Outlines, each with the number of its `carom_core::Style`. */
export interface Drawing {
  /** Two ends and a style. */
  lines: Array<[forms.Vec2, forms.Vec2, number]>;
  /** A centre, a radius and a style. */
  circles: Array<[forms.Vec2, number, number]>;
}
export const Drawing: postcard.Codec<Drawing> = postcard.struct({
  lines: postcard.list(postcard.tuple(forms.Vec2, forms.Vec2, postcard.u32)),
  circles: postcard.list(postcard.tuple(forms.Vec2, postcard.f32, postcard.u32)),
});

/** The arc that a body must stay below. */
export interface FallArc {
  /** The tick at whose end it starts. */
  since: number;
  /** Where it starts, along `up`. */
  height: number;
  /** The speed at which it starts. */
  speed: number;
  /** The air jumps that have been used since the last support. */
  airJumps: number;
  /** A launch that a backend has granted: its speed, and the last tick in which an arc starts with it. */
  launch: [number, bigint] | null;
}
export const FallArc: postcard.Codec<FallArc> = postcard.struct({
  since: postcard.count,
  height: postcard.f32,
  speed: postcard.f32,
  airJumps: postcard.u32,
  launch: postcard.option(postcard.tuple(postcard.f32, postcard.u64)),
});

/** Since it last had support, a player's body must stay below the arc of a jump. Speeds are in units a second. */
export interface FallRule {
  /** The least acceleration of the game's controller. With zero there is no rule. */
  gravity: number;
  /** The speed at which its highest jump starts. */
  jumpSpeed: number;
  /** The speed at which it stops accelerating, or zero for the players' `speed`. */
  maxSpeed: number;
  /** The triggers that give support, such as ladders and water: by tile kind, or a static's kind, name or class. */
  climbable: Array<string>;
  /** Whether running into a wall gives support. */
  wallJumps: boolean;
  /** The jumps allowed between one support and the next. */
  airJumps: number;
  /** How far ahead of the arc or behind it a body may be, for late moves and for jumps just after a ledge. */
  graceMs: number;
}
export const FallRule: postcard.Codec<FallRule> = postcard.struct({
  gravity: postcard.f32,
  jumpSpeed: postcard.f32,
  maxSpeed: postcard.f32,
  climbable: postcard.list(postcard.text),
  wallJumps: postcard.bool,
  airJumps: postcard.u32,
  graceMs: postcard.u32,
});

/** A refusal: a code for programs and a message for people. */
export interface Fault {
  /** The sort of refusal. */
  code: Code;
  /** The cause, in words. */
  message: string;
}
export const Fault: postcard.Codec<Fault> = postcard.struct({
  code: Code,
  message: postcard.text,
});

/** What a body stands on. */
export interface Ground {
  /** The thing. */
  b: Target;
  /** Out of `b`. */
  normal: forms.Vec2;
  /** How fast that point of its surface moved in the last step, in units a second. */
  velocity: forms.Vec2;
}
export const Ground: postcard.Codec<Ground> = postcard.struct({
  b: Target,
  normal: forms.Vec2,
  velocity: forms.Vec2,
});

/** What a body was up against in the last step. */
export interface Footing {
  /** What it stands on, if it is grounded. */
  ground: Ground | null;
  /** Out of the wall that it hit, if it hit one. */
  wallNormal: forms.Vec2 | null;
}
export const Footing: postcard.Codec<Footing> = postcard.struct({
  ground: postcard.option(Ground),
  wallNormal: postcard.option(forms.Vec2),
});

/** Something that a point or a shape overlaps. */
export interface Overlap {
  /** What it is. */
  b: Target;
  /** Out of `b`. */
  normal: forms.Vec2;
  /** How far along the normal the shape would have to go to be out. */
  depth: number;
  /** Whether `b` blocks from all sides. */
  solid: boolean;
}
export const Overlap: postcard.Codec<Overlap> = postcard.struct({
  b: Target,
  normal: forms.Vec2,
  depth: postcard.f32,
  solid: postcard.bool,
});

/** What a `Probe` found. */
export type Found =
  /** What holds a point. */
  | { point: {
    /** Whether something there blocks from all sides. */
    solid: boolean;
    /** All that is there. */
    found: Array<Overlap>;
  } }
  /** What a shape overlaps. */
  | { overlaps: Array<Overlap> }
  /** What a ray or cast met. */
  | { hits: Array<CastHit> }
  /** The nearest point, if there is one in reach. */
  | { closest: Closest | null };
export const Found: postcard.Codec<Found> = postcard.variants({
  point: postcard.struct({
    solid: postcard.bool,
    found: postcard.list(Overlap),
  }),
  overlaps: postcard.list(Overlap),
  hits: postcard.list(CastHit),
  closest: postcard.option(Closest),
});

/** Bytes from another client, which mean nothing to the server. */
export interface GameMessage {
  /** The sender. */
  from: number;
  /** The room's last tick when the message reached it. */
  tick: number;
  /** What was sent. */
  data: Uint8Array;
}
export const GameMessage: postcard.Codec<GameMessage> = postcard.struct({
  from: postcard.u32,
  tick: postcard.count,
  data: postcard.bytes,
});

/** What a connection has carried, as the server sees it. */
export interface LinkStats {
  /** The smoothed round trip. */
  roundTripUs: number;
  /** From the client. */
  bytesReceived: number;
  /** To the client. */
  bytesSent: number;
  /** To the client. */
  packetsSent: number;
  /** Of those sent. */
  packetsLost: number;
}
export const LinkStats: postcard.Codec<LinkStats> = postcard.struct({
  roundTripUs: postcard.u32,
  bytesReceived: postcard.count,
  bytesSent: postcard.count,
  packetsSent: postcard.count,
  packetsLost: postcard.count,
});

/** Whether a member is in its room. */
export type Presence =
  /** It is connected. */
  | "here"
  /** It lost its connection, and may resume. */
  | "absent"
  /** It left for good, and its bodies were removed. */
  | "gone";
export const Presence: postcard.Codec<Presence> = postcard.variants({
  here: null,
  absent: null,
  gone: null,
});

/** A change in who is in the room. */
export interface MemberNews {
  /** Who. */
  member: number;
  /** Its name. */
  name: string;
  /** Its role. */
  role: Role;
  /** Whether it is here. */
  presence: Presence;
}
export const MemberNews: postcard.Codec<MemberNews> = postcard.struct({
  member: postcard.u32,
  name: postcard.text,
  role: Role,
  presence: Presence,
});

/** One client's connection. The counts are totals, at most a second old. */
export interface MemberStats {
  /** Who. */
  member: number;
  /** Its name. */
  name: string;
  /** Its role. */
  role: Role;
  /** Its connection. */
  link: LinkStats;
}
export const MemberStats: postcard.Codec<MemberStats> = postcard.struct({
  member: postcard.u32,
  name: postcard.text,
  role: Role,
  link: LinkStats,
});

/** What a migration could not keep. See `carom_core::Migration`. */
export interface Migration {
  /** Whether the snapshot was saved on another level. */
  levelChanged: boolean;
  /** Whether it was saved with other settings. */
  settingsChanged: boolean;
  /** The edited cells that are no longer in a grid, or whose kind is no more. */
  droppedTiles: Array<forms.Cell>;
  /** The statics that were off, and that the level no longer has. */
  droppedStatics: Array<number>;
  /** The chunks that no longer fit the tile grid. */
  droppedChunks: Array<number>;
}
export const Migration: postcard.Codec<Migration> = postcard.struct({
  levelChanged: postcard.bool,
  settingsChanged: postcard.bool,
  droppedTiles: postcard.list(forms.Cell),
  droppedStatics: postcard.list(postcard.u32),
  droppedChunks: postcard.list(postcard.u32),
});

/** A body with its state. */
export interface Moved {
  /** The body. */
  body: Handle;
  /** Its user data. */
  user: bigint;
  /** Its state. */
  state: BodyState;
}
export const Moved: postcard.Codec<Moved> = postcard.struct({
  body: Handle,
  user: postcard.u64,
  state: BodyState,
});

/** One phase of one tick. */
export interface PhaseProfile {
  /** The time taken. */
  nanos: number;
  /** How many things were dealt with. */
  work: number;
}
export const PhaseProfile: postcard.Codec<PhaseProfile> = postcard.struct({
  nanos: postcard.u32,
  work: postcard.u32,
});

/** A step's result arrays, as the core gave them. */
export interface Report {
  /** The tick that ended. */
  tick: number;
  /** Pairs whose overlap began. */
  entered: Array<Contact>;
  /** Pairs whose overlap went on. */
  stayed: Array<Contact>;
  /** Pairs whose overlap ended. */
  exited: Array<Contact>;
  /** Surfaces that blocked a move. */
  hits: Array<Hit>;
  /** Bodies that were asked to move or were moved. */
  moved: Array<Moved>;
  /** Whether a limit was reached, so that some results wait or were left out. */
  saturated: boolean;
}
export const Report: postcard.Codec<Report> = postcard.struct({
  tick: postcard.count,
  entered: postcard.list(Contact),
  stayed: postcard.list(Contact),
  exited: postcard.list(Contact),
  hits: postcard.list(Hit),
  moved: postcard.list(Moved),
  saturated: postcard.bool,
});

/** Where one tick's time went. */
export interface TickProfile {
  /** The tick. */
  tick: number;
  /** When it began, from the start of the room. */
  startUs: number;
  /** One for each of `Stats::phases`. */
  phases: Array<PhaseProfile>;
}
export const TickProfile: postcard.Codec<TickProfile> = postcard.struct({
  tick: postcard.count,
  startUs: postcard.count,
  phases: postcard.list(PhaseProfile),
});

/** How a room is running. */
export interface Stats {
  /** Ticks a second. */
  rate: number;
  /** Whether it ticks only when it is stepped. */
  paused: boolean;
  /** How many bodies it has. */
  bodies: number;
  /** How many pairs overlap. */
  contacts: number;
  /** The memory of its world, without the level. */
  memoryBytes: number;
  /** The names of a tick's phases, in order. */
  phases: Array<string>;
  /** The latest ticks, oldest first. */
  ticks: Array<TickProfile>;
  /** Its connected clients. */
  members: Array<MemberStats>;
}
export const Stats: postcard.Codec<Stats> = postcard.struct({
  rate: postcard.f32,
  paused: postcard.bool,
  bodies: postcard.u32,
  contacts: postcard.u32,
  memoryBytes: postcard.count,
  phases: postcard.list(postcard.text),
  ticks: postcard.list(TickProfile),
  members: postcard.list(MemberStats),
});

/** What came of a `Request`. */
export type Reply =
  /** It was done, and there is nothing to tell. */
  | "done"
  /** The new bodies. */
  | { added: Array<Handle> }
  /** The new body. */
  | { spawned: BodyInfo }
  /** A step's results. */
  | { report: Report }
  /** The state of each body asked about. */
  | { states: Array<BodyState> }
  /** The definition of each body asked about. */
  | { definitions: Array<BodyDef> }
  /** The bodies asked for. */
  | { bodies: Array<Handle> }
  /** The kind in each cell asked about. */
  | { tiles: Array<number> }
  /** What each probe found. */
  | { found: Array<Found> }
  /** What a move would do. */
  | { tried: {
    /** Where the body would end. */
    end: BodyState;
    /** What would block it. */
    hits: Array<Hit>;
  } }
  /** The world's hash. */
  | { hash: bigint }
  /** The world's state, for `Command::Load`. */
  | { snapshot: Uint8Array }
  /** The outlines in an area. */
  | { drawing: Drawing }
  /** How the room is running. */
  | { stats: Stats }
  /** The pairs that overlapped at the end of the last tick. */
  | { contacts: Array<Contact> }
  /** The footing of each body asked about. */
  | { footing: Array<Footing> }
  /** The owner of each body asked about, or zero. */
  | { owners: Array<number> }
  /** The ids of the new statics. */
  | { addedStatics: Array<number> }
  /** The new chunk. */
  | { addedChunk: Chunk }
  /** What a migration dropped. */
  | { migrated: Migration }
  /** A grid with no cells that has the world's origin, cell size and kinds, unless it has never had tiles. */
  | { lattice: Tiles | null }
  /** The game's own data on each body asked about. */
  | { data: Array<Uint8Array> };
export const Reply: postcard.Codec<Reply> = postcard.variants({
  done: null,
  added: postcard.list(Handle),
  spawned: BodyInfo,
  report: Report,
  states: postcard.list(BodyState),
  definitions: postcard.list(BodyDef),
  bodies: postcard.list(Handle),
  tiles: postcard.list(postcard.u8),
  found: postcard.list(Found),
  tried: postcard.struct({
    end: BodyState,
    hits: postcard.list(Hit),
  }),
  hash: postcard.u64,
  snapshot: postcard.bytes,
  drawing: Drawing,
  stats: Stats,
  contacts: postcard.list(Contact),
  footing: postcard.list(Footing),
  owners: postcard.list(postcard.u32),
  addedStatics: postcard.list(postcard.u32),
  addedChunk: Chunk,
  migrated: Migration,
  lattice: postcard.option(Tiles),
  data: postcard.list(postcard.bytes),
});

export type Result =
  | { ok: Reply }
  | { err: Fault };
export const Result: postcard.Codec<Result> = postcard.variants({
  ok: Reply,
  err: Fault,
});

/** States of other people's bodies, with their positions and angles rounded. */
export interface RoundedStates {
  /** A place that they are all near. */
  centre: forms.Vec2;
  /** What positions are multiples of. */
  step: number;
  /** The states in order of slot, packed as the protocol's page says under "Crowds". */
  packed: Uint8Array;
}
export const RoundedStates: postcard.Codec<RoundedStates> = postcard.struct({
  centre: forms.Vec2,
  step: postcard.f32,
  packed: postcard.bytes,
});

/** More about the message that it follows. A reader skips one that has a variant which it does not know. */
export type Section =
  /** An option of a body that the message defines. */
  | { bodyOption: {
    /** Which of the message's definitions, counting from 0. */
    index: number;
    /** What the definition has no field for. */
    option: BodyOption;
  } }
  /** The path that a body which the message defines is on. */
  | { path: {
    /** Which of the message's definitions, counting from 0. */
    index: number;
    /** Where the body set out from. */
    start: Pose;
    /** Where it goes. */
    path: Path;
    /** How many ticks it has been on its way. */
    elapsed: number;
  } }
  /** After a player's resync: the room's fall rule. */
  | { fallRule: FallRule }
  /** The arc that goes with a state of one of a player's own bodies. A body whose state has none is exempt. */
  | { fallArc: [Handle, FallArc] }
  /** After a player's update: more states of the same tick. */
  | { rounded: RoundedStates }
  /** The game's own data on a body that the message defines. A body without this section has none. */
  | { data: {
    /** Which of the message's definitions, counting from 0. */
    index: number;
    /** At most 256 bytes. */
    data: Uint8Array;
  } }
  /** After a room's statistics: what a member has said of its corrections, if it has had any. */
  | { corrections: [number, Corrections] }
  /** After the reply to a game message for the backends: none was in the room, and nor was any game logic. */
  | "unheard";
export const Section: postcard.Codec<Section> = postcard.variants({
  bodyOption: postcard.struct({
    index: postcard.u32,
    option: BodyOption,
  }),
  path: postcard.struct({
    index: postcard.u32,
    start: Pose,
    path: Path,
    elapsed: postcard.count,
  }),
  fallRule: FallRule,
  fallArc: postcard.tuple(Handle, FallArc),
  rounded: RoundedStates,
  data: postcard.struct({
    index: postcard.u32,
    data: postcard.bytes,
  }),
  corrections: postcard.tuple(postcard.u32, Corrections),
  unheard: null,
});

/** Replaceable state. A tick may have several of these, or none. */
export interface Update {
  /** The number of the same tick's `Batch`, by which to tell newer state from older. */
  batch: number;
  /** The tick that ended. */
  tick: number;
  /** The number of the client's last move that has arrived, and need not be repeated. */
  received: number;
  /** The number of its last move that is done with. */
  applied: number;
  /** Bodies that moved lately. */
  states: Array<State>;
}
export const Update: postcard.Codec<Update> = postcard.struct({
  batch: postcard.count,
  tick: postcard.count,
  received: postcard.count,
  applied: postcard.count,
  states: postcard.list(State),
});

/** What the server sends in a datagram. */
export type ServerDatagram =
  /** One tick's replaceable state. */
  | { update: Update };
export const ServerDatagram: postcard.Codec<ServerDatagram> = postcard.variants({
  update: Update,
});

/** Admits a client to a room. */
export interface Welcome {
  /** The protocol version agreed on. */
  version: number;
  /** The server's simulation version. If the client's differs, its predictions may need correcting. */
  simulation: number;
  /** Who the client is in this room. */
  member: number;
  /** The key with which to resume. */
  resume: Uint8Array;
  /** Whether the client took up an earlier place, and so still has its bodies. */
  resumed: boolean;
  /** The number of its last move that is done with. The next to send is one more. */
  applied: number;
  /** The room's last tick. */
  tick: number;
  /** Whether the room ticks only when it is stepped. */
  paused: boolean;
  /** Names the room's level: the SHA-256 of its encoded `LevelPackage`. */
  level: Uint8Array;
  /** The settings of the room's world. */
  settings: WorldSettings;
  /** What this client must keep within. */
  allowance: Allowance;
}
export const Welcome: postcard.Codec<Welcome> = postcard.struct({
  version: postcard.u32,
  simulation: postcard.u32,
  member: postcard.u32,
  resume: postcard.byteArray(16),
  resumed: postcard.bool,
  applied: postcard.count,
  tick: postcard.count,
  paused: postcard.bool,
  level: postcard.byteArray(32),
  settings: WorldSettings,
  allowance: Allowance,
});

/** What the server sends on the stream. */
export type ServerMessage =
  /** The last message: why the connection closes. It is the same bytes in every version. */
  | { goodbye: Fault }
  /** The answer to a `Hello`. */
  | { welcome: Welcome }
  /** The answer to a request. Replies come in the order of their requests. */
  | { reply: {
    /** The request's number. */
    number: number;
    /** What came of it. */
    result: Result;
  } }
  /** One tick's reliable results. */
  | { batch: Batch }
  /** The level, just before the reply to `Request::Level`. */
  | { level: LevelPackage }
  /** The level in plain types, just before the reply to `Request::Describe`. */
  | { description: Description }
  /** Another client's `Request::Send`. */
  | { message: GameMessage }
  /** To backends: a client came or went. */
  | { member: MemberNews }
  /** The server is shutting down. */
  | { draining: {
    /** The time until it closes every connection. */
    withinMs: number;
  } }
  /** A chunk's level under its hash, before the first news that names it. It goes to clients that have the core. */
  | { chunkLevel: [Uint8Array, LevelPackage] }
  /** The same in plain types, to a client whose hello names no simulation version. */
  | { chunkDescription: [Uint8Array, Description] }
  /** What has changed among the chunks near the client, before the batch or the spawned body that it goes with. */
  | { chunks: ChunkNews }
  /** Why a later hello was refused. The client is still in its room. */
  | { notMoved: Fault };
export const ServerMessage: postcard.Codec<ServerMessage> = postcard.variants({
  goodbye: Fault,
  welcome: Welcome,
  reply: postcard.struct({
    number: postcard.count,
    result: Result,
  }),
  batch: Batch,
  level: LevelPackage,
  description: Description,
  message: GameMessage,
  member: MemberNews,
  draining: postcard.struct({
    withinMs: postcard.count,
  }),
  chunkLevel: postcard.tuple(postcard.byteArray(32), LevelPackage),
  chunkDescription: postcard.tuple(postcard.byteArray(32), Description),
  chunks: ChunkNews,
  notMoved: Fault,
});
