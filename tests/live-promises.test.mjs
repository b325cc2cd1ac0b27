// What docs/guides/live.md says of the worker, beyond `live.test.mjs`. `tests/app/live/test_promises.py` runs this.
import assert from "node:assert/strict";
import { hkdfSync } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import packets from "mqtt-packet";
import { WebSocketServer } from "ws";
import { Gate } from "../site/js/live/gate.js";
import { newKeys, Seal, signerFor } from "../site/js/live/keys.js";

const { limits, earlierLimits } = JSON.parse(process.env.LIMITS);
const [SECRET, EARLIER] = ["00112233445566778899aabbccddeeff", "ffeeddccbbaa99887766554433221100"];
const seal = new Seal(SECRET);

test("a message is a random 24-byte nonce and then XChaCha20-Poly1305, under a key from HKDF-SHA-256", () => {
  const key = new Uint8Array(hkdfSync("sha256", Buffer.from(SECRET, "hex"), "", "counterpool key", 32));
  const [one, other] = [seal.close("hello"), seal.close("hello")];
  assert.equal(Buffer.from(xchacha20poly1305(key, one.subarray(0, 24)).decrypt(one.subarray(24))).toString(), "hello");
  assert.notDeepEqual(one.subarray(0, 24), other.subarray(0, 24));
});

test("after its burst, a flood from everyone is cut to the rate", () => {
  const gate = new Gate(seal, { ...limits, all: { rate: 3, burst: 5 } }, 0);
  const admitted = (now) =>
    Array.from({ length: 10 }, () => gate.admit(seal.close(signerFor(newKeys().key)("{}")), now)).filter(Boolean);
  assert.deepEqual([admitted(0).length, admitted(1000).length], [5, 3]);
});

/** Runs the worker against a mock broker on loopback, and gives a way to publish and what the page has heard. */
async function connectedWorker(context) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const page = new EventEmitter();
  const heard = [];
  let request, send;
  server.on("connection", (socket) => {
    send = (packet) => socket.send(packets.generate(packet));
    const parser = packets.parser().on("packet", ({ cmd, messageId, subscriptions }) => {
      if (cmd === "connect") send({ cmd: "connack", returnCode: 0 });
      if (cmd === "subscribe") send({ cmd: "suback", messageId, granted: subscriptions.map(() => 0) });
    });
    socket.on("message", (data) => parser.parse(data));
  });
  globalThis.addEventListener = (_, listener) => {
    request = (effect) => listener({ data: { effect } });
  };
  globalThis.postMessage = ({ news }) => {
    if (news?.relays) page.emit("connected");
    if (news?.message) heard.push(news);
    if (news?.message && !news.earlier) page.emit("message");
  };
  await import("../site/js/live.js");
  context.after(() => {
    request({ request: "disconnect" });
    server.close();
  });
  const relays = [`ws://127.0.0.1:${server.address().port}`];
  const earlier = { secrets: [EARLIER], relays: [], limits: earlierLimits };
  request({ request: "connect", run: "run", relays, limits, secret: SECRET, key: newKeys().key, earlier });
  await once(page, "connected");
  const publish = (under, line) =>
    send({ cmd: "publish", topic: under.topic, payload: Buffer.from(under.close(line)) });
  return { page, heard, publish };
}

test("noise under an earlier invite has a small allowance of its own", async (context) => {
  context.mock.method(performance, "now", () => 0);
  const { page, heard, publish } = await connectedWorker(context);
  const [sign, earlierSeal] = [signerFor(newKeys().key), new Seal(EARLIER)];
  for (let number = 0; number <= limits.one.burst; number += 1) publish(earlierSeal, sign(`${number}`));
  publish(seal, sign("{}"));
  await once(page, "message");
  assert.deepEqual(
    heard.map(({ earlier }) => earlier),
    [...Array(earlierLimits.one.burst).fill(EARLIER), ""],
  );
});
