/** `top-down` and `bullets`, by the rules of `bench/workloads/src/gameplay/rooms.rs`. Points are pairs in flat arrays. */

export const TILE = 16;
const [ROOMS, ROOM] = [20, 16];
const SIDE = ROOMS * ROOM + 1;

function isWall(column, row) {
  const isDoor = (along) => along % ROOM >= 7 && along % ROOM < 10;
  const isEdge = [column, row].some((index) => index === 0 || index === SIDE - 1);
  return isEdge || (column % ROOM === 0 && !isDoor(row)) || (row % ROOM === 0 && !isDoor(column));
}

const indexes = [...Array(SIDE).keys()];
export const rows = indexes.map((row) => indexes.map((column) => (isWall(column, row) ? "#" : ".")).join(""));

/** The walls as merged rectangles, for libraries that have no tiles. */
export const walls = [
  ...rows.flatMap((line, row) => runs(line).map(([x, width]) => ({ x, y: row * TILE, width, height: TILE }))),
  ...indexes.flatMap((column) => {
    const line = rows.map((cells) => cells[column]).join("");
    return runs(line).map(([y, height]) => ({ x: column * TILE, y, width: TILE, height }));
  }),
];

function runs(line) {
  return [...line.matchAll(/##+/g)].map((run) => [run.index * TILE, run[0].length * TILE]);
}

function dice(seed) {
  let state = seed;
  const between = (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
  const inARoom = (ranges) => ranges.map((range) => TILE * (ROOM * Math.floor(between(0, ROOMS)) + between(...range)));
  const heading = (speed) => {
    const angle = between(0, 2 * Math.PI);
    return [speed * Math.cos(angle), speed * Math.sin(angle)];
  };
  return { inARoom, heading };
}

function points(count, make) {
  return Float32Array.from(Array.from({ length: count }, make).flat());
}

/** Each scene gives a step, which gives the distance travelled in it. */
export const scenes = {
  async "top-down"(engine) {
    const { inARoom, heading } = dice(15);
    const at = points(5000, () => inARoom(Array(2).fill([1.5, 15.5])));
    const [by, last] = [points(5000, () => heading(2)), at.slice()];
    const slide = await engine.sliders(at, 6);
    return (tick) => {
      for (let body = tick % 90; body < 5000; body += 90) by.set(heading(2), 2 * body);
      last.set(at);
      slide(by);
      let distance = 0;
      for (let x = 0; x < at.length; x += 2) distance += length(at[x] - last[x], at[x + 1] - last[x + 1]);
      return distance;
    };
  },

  async bullets(engine) {
    const { inARoom, heading } = dice(16);
    const patrol = [6, 11];
    const enemies = points(500, () => inARoom([patrol, [6, 14]]));
    const gallery = [2, 15];
    const guns = points(5000, () => inARoom([gallery, [2, 5]]));
    const [flights, paces] = [points(5000, () => heading(10)), new Float32Array(enemies.length)];
    const fly = await engine.bullets(enemies, 10, guns, flights);
    return (tick) => {
      for (let enemy = 0; enemy < 500; enemy++) paces[2 * enemy] = Math.floor((tick + enemy) / 60) % 2 ? -1 : 1;
      let distance = 0;
      fly(paces, (bullet, x, y) => {
        distance += length(x - guns[2 * bullet], y - guns[2 * bullet + 1]);
      });
      return distance;
    };
  },
};

function length(x, y) {
  return Math.sqrt(x * x + y * y);
}

/** A flat array's points, as objects. */
export function vectors(flat) {
  return Array.from({ length: flat.length / 2 }, (_, index) => ({ x: flat[2 * index], y: flat[2 * index + 1] }));
}
