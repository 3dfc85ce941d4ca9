/** The client in Node, against the real server. */

import { expect } from "@playwright/test";
import { CaromError, type Client, type ClientEvent, connect, serveRooms } from "../../src/index.js";
import { type Server, test } from "../support.js";

const BOX = { box: { x: 12, y: 20 } };

/** The TCP port has the UDP port's number, unless another program had that. */
function directionsTo({ socket, pins }: Server) {
  return { address: new URL(socket).host, pins };
}

async function next(client: Client, type: ClientEvent["type"]): Promise<ClientEvent | undefined> {
  for await (const event of client.events()) if (event.type === type) return event;
  return undefined;
}

async function roomsOf({ url }: Server): Promise<string[]> {
  const { rooms }: { rooms: { name: string }[] } = await (await fetch(`${url}rooms`)).json();
  return rooms.map(({ name }) => name);
}

test("Node checks the certificate, plays, and sends large and batched commands", async ({ machine }) => {
  const server = await machine.serveCorridor();
  const there = directionsTo(server);
  await expect(connect({ ...there, pins: ["0".repeat(64)] })).rejects.toThrow("certificate is not trusted");
  const unpinned = { address: there.address, webSocket: `wss://${there.address}/carom` };
  await expect(connect(unpinned)).rejects.toThrow("self-signed");
  await expect(connect({ ...there, webSocket: "http://localhost" })).rejects.toThrow("should look like");

  const player = await connect(there);
  const backend = await connect({ address: there.address, role: "backend" });
  expect(player.transport).toBe("websocket");
  const hero = await player.spawn({ shape: BOX });
  player.move(hero.handle, { by: { x: 50, y: 0 } });
  await expect.poll(() => backend.scene.bodies.get(hero.handle)?.state.at.x).toBe(90);
  player.close();
  await expect.poll(() => backend.scene.bodies.size).toBe(0);

  const points = await backend.add(Array.from({ length: 3000 }, () => ({ shape: "point", mask: 0 })));
  const outcomes = await backend.batch([
    { remove: points.slice(1) },
    { remove: points },
    { remove: points.slice(0, 1) },
  ]);
  expect(outcomes.map((it) => (it instanceof CaromError ? it.code : it))).toEqual(["done", "stale_handle", "done"]);
  backend.close();
});

test("clients that leave as soon as they have joined are heard out, and keep no place", async ({ machine }) => {
  const there = { ...directionsTo(await machine.serveCorridor()), role: "backend" } as const;
  const witness = await connect(there);
  const partings: string[] = [];
  for (let count = 0; count < 100; count++) {
    const visitor = await connect(there);
    visitor.add([{ shape: "point", mask: 0 }]).catch(() => {});
    visitor.close();
  }
  for await (const event of witness.events()) {
    if (event.type === "member" && event.presence !== "here" && partings.push(event.presence) === 100) break;
  }
  expect(new Set(partings)).toEqual(new Set(["gone"]));
  await expect.poll(() => witness.scene.bodies.size).toBe(100);
  witness.close();
});

test("one process serves each room that has players, and lets it end", async ({ machine }) => {
  const token = (room: string) => machine.mint(room, room === "*" ? "backend" : "player");
  const master = token("*");
  const server = await machine.serve("--token-keys", machine.path("keys.json"), "--set", "room.idle_seconds=1");
  const there = directionsTo(server);
  const enter = (room: string) => connect({ ...there, room, name: `${room}'s`, token: token(room) });
  const refused = serveRooms({ ...there, token: machine.mint("early", "backend") }, async () => {});
  await expect(refused).rejects.toMatchObject({ code: "unauthorized" });

  const early = await enter("early");
  const [log, errors] = [[] as string[], [] as string[]];
  const options = { ...there, token: () => master, idleSeconds: 0.05, accepts: (room: string) => room !== "other" };
  const rooms = await serveRooms({ ...options, onError: (_, room) => errors.push(room) }, async (client, room) => {
    if (room === "broken") throw new Error("a bug in the rules");
    for await (const event of client.events()) {
      if (event.type === "member" && event.presence === "here") log.push(event.name);
    }
    log.push(`left ${room}`);
  });
  const others = [await enter("other"), await enter("broken")];
  const late = await enter("late");
  await expect.poll(() => [log.toSorted(), errors]).toEqual([["early's", "late's"], ["broken"]]);

  late.close();
  await expect.poll(() => log.at(-1)).toBe("left late");
  const again = await enter("late");
  await expect.poll(() => log.at(-1)).toBe("late's");
  for (const player of [early, again, ...others]) player.close();
  await expect.poll(() => roomsOf(server)).toEqual([]);

  server.program.child.kill("SIGTERM");
  expect(await rooms.ended).toMatchObject({ code: "draining" });
  expect(await server.program.exit).toBe(0);
});

test("a player moves to another room with its token, and stays if it is refused", async ({ machine }) => {
  const [north, south] = [machine.mint("north", "player"), machine.mint("south", "player")];
  const there = directionsTo(await machine.serveCorridor("--token-keys", machine.path("keys.json")));
  const backend = await connect({ ...there, room: "north", role: "backend", token: machine.mint("north", "backend") });
  const player = await connect({ ...there, room: "north", token: north });
  const hero = await player.spawn({ shape: BOX });
  await backend.setData(hero.handle, Uint8Array.of(7, 9));
  await expect.poll(() => [...hero.data]).toEqual([7, 9]);

  const refused = player.moveTo("south", north);
  player.move(hero.handle, { by: { x: 50, y: 0 } });
  const heard = player.tellBackends(Uint8Array.of(1));
  await expect(refused).rejects.toMatchObject({ code: "unauthorized" });
  expect(await heard).toBe(true);
  await expect.poll(() => backend.scene.bodies.get(hero.handle)?.state.at.x).toBe(90);

  await player.moveTo("south", south);
  expect(player.scene.bodies.size).toBe(0);
  await expect.poll(() => backend.scene.bodies.size).toBe(0);
  expect(await player.tellBackends(Uint8Array.of(1))).toBe(false);
  const { handle } = await player.spawn({ shape: BOX });
  player.move(handle, { by: { x: 20, y: 0 } });
  await expect.poll(() => player.scene.bodies.get(handle)?.state.at.x).toBe(60);
  for (const client of [player, backend]) client.close();
});

for (const signal of ["SIGINT", "SIGKILL"] as const) {
  test(`after ${signal}, a client comes back where the game sends it`, async ({ machine }) => {
    const token = machine.mint("main", "player");
    const [old, fresh] = [
      await machine.serve(),
      await machine.serveCorridor("--token-keys", machine.path("keys.json")),
    ];
    const causes: string[] = [];
    const player = await connect({
      ...directionsTo(old),
      rejoin(error) {
        if (causes.push(error.code) === 1) throw new Error("the login service is busy");
        return { ...directionsTo(fresh), token };
      },
    });
    await player.spawn({ shape: BOX });
    old.program.child.kill(signal);
    expect(await next(player, "reconnected")).toEqual({ type: "reconnected", resumed: false });
    expect(causes[0]).toBe(signal === "SIGINT" ? "draining" : "disconnected");
    expect(player.scene.bodies.size).toBe(0);
    expect((await player.spawn({ shape: BOX })).state.at).toEqual({ x: 40, y: 40 });
    player.close();
  });
}

test("a client notices a server that has gone silent, and resumes when it is back", async ({ machine }) => {
  const server = await machine.serve();
  const player = await connect(directionsTo(server));
  server.program.child.kill("SIGSTOP");
  expect(await next(player, "reconnecting")).toMatchObject({ error: { message: "the server went silent" } });
  server.program.child.kill("SIGCONT");
  expect(await next(player, "reconnected")).toEqual({ type: "reconnected", resumed: true });
  player.close();
});

test("a client gives up on a game that never says where to go", async ({ machine }) => {
  const server = await machine.serve();
  const player = await connect({ ...directionsTo(server), reconnectSeconds: 0.5, rejoin: () => new Promise(() => {}) });
  server.program.child.kill("SIGINT");
  expect(await next(player, "closed")).toMatchObject({
    error: { code: expect.stringMatching(/draining|disconnected/) },
  });
});
