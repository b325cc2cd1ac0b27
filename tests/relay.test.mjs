// The link to one relay, against a mock broker on loopback. The clock is a mock too, so nothing waits.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import packets from "mqtt-packet";
import { WebSocketServer } from "ws";
import { Relay } from "../site/js/live/relay.js";

const TOPICS = ["counterpool/first", "counterpool/second"];
const LARGEST = Buffer.alloc(250_000);
const SECONDS_FOR_THE_LARGEST = (8 * LARGEST.length) / 50_000;
const REFUSED = 0x80;

/** Accepts connections and subscriptions. It answers no ping, as if the answer were stuck behind a large message. */
class Broker extends EventEmitter {
  server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  refused = new Set();
  keepAlives = []; // that each connection asked for
  #socket;

  constructor() {
    super();
    this.server.on("connection", (socket) => {
      const parser = packets.parser().on("packet", (packet) => this.#answer(packet));
      this.#socket = socket.on("message", (data) => parser.parse(data));
    });
  }

  send(packet) {
    this.#socket.send(packets.generate(packet));
  }

  #answer(packet) {
    if (packet.cmd === "connect") {
      this.keepAlives.push(packet.keepalive);
      this.send({ cmd: "connack", returnCode: 0 });
    } else if (packet.cmd === "subscribe") {
      const granted = packet.subscriptions.map(({ topic }) => (this.refused.has(topic) ? REFUSED : 0));
      this.send({ cmd: "suback", messageId: packet.messageId, granted });
    }
    this.emit(packet.cmd, packet);
  }
}

/** A relay whose subscriptions have all been answered, with its broker and the means to drive both. */
async function start(context, refused = []) {
  const { timers } = context.mock;
  timers.enable({ apis: ["setInterval", "Date"] });
  const broker = new Broker();
  broker.refused = new Set(refused);
  await once(broker.server, "listening");

  const heard = new EventEmitter();
  const relay = new Relay(`ws://127.0.0.1:${broker.server.address().port}`, TOPICS, {
    onChange: () => heard.emit("change"),
    onMessage: (topic, payload) => heard.emit("message", topic, payload),
  });
  context.after(() => {
    relay.close({ atOnce: true });
    for (const socket of broker.server.clients) socket.terminate();
    broker.server.close();
  });

  function pass(seconds) {
    for (let second = 0; second < seconds; second += 1) timers.tick(1000);
  }

  /** Send the relay a message. Once that has come, so has all that the broker sent before it. */
  function deliver(payload = "hello", topic = TOPICS[0]) {
    broker.send({ cmd: "publish", topic, payload });
    return once(heard, "message");
  }

  await new Promise((resolve) => {
    broker.on("subscribe", ({ subscriptions }) => subscriptions.at(-1).topic === TOPICS.at(-1) && resolve());
  });
  await deliver();
  await new Promise(setImmediate);
  return { relay, broker, heard, pass, deliver, timers };
}

test("messages go both ways with their topics", async (context) => {
  const { relay, broker, deliver } = await start(context);
  const [topic, payload] = await deliver("down", TOPICS[1]);
  assert.deepEqual([topic, String(payload)], [TOPICS[1], "down"]);
  relay.publish(TOPICS[1], "up");
  const [packet] = await once(broker, "publish");
  assert.deepEqual([packet.topic, String(packet.payload)], [TOPICS[1], "up"]);
});

test("it is not connected until its first topic, which was refused, is granted", async (context) => {
  const { relay, broker, heard, pass } = await start(context, [TOPICS[0]]);
  assert.equal(relay.isConnected, false);
  broker.refused.clear();
  pass(10);
  await once(heard, "change");
  assert.equal(relay.isConnected, true);
  assert.equal(broker.keepAlives.length, 1);
});

test("another topic that is refused is asked for again, while the first works", async (context) => {
  const { relay, broker, pass } = await start(context, [TOPICS[1]]);
  assert.equal(relay.isConnected, true);
  pass(10);
  const [{ subscriptions }] = await once(broker, "subscribe");
  assert.equal(subscriptions[0].topic, TOPICS[1]);
});

test("a slow download is not dropped, even by coming back to the page, and the relay is pinged", async (context) => {
  const { relay, broker, pass, deliver } = await start(context);
  for (let message = 0; message < 8; message += 1) {
    pass(SECONDS_FOR_THE_LARGEST);
    relay.wake();
    await once(broker, "pingreq");
    await deliver(LARGEST);
  }
  assert.equal(relay.isConnected, true);
  assert.equal(broker.keepAlives.length, 1);
});

test("a slow upload is not dropped, though nothing is heard until each message has come back", async (context) => {
  const { relay, broker, pass, deliver } = await start(context);
  for (let message = 0; message < 8; message += 1) relay.publish(TOPICS[0], LARGEST);
  for (let message = 0; message < 8; message += 1) {
    pass(2 * SECONDS_FOR_THE_LARGEST);
    await deliver(LARGEST);
  }
  assert.equal(relay.isConnected, true);
  assert.equal(broker.keepAlives.length, 1);
  assert.ok(broker.keepAlives[0] > SECONDS_FOR_THE_LARGEST, "or the relay itself would give up");
});

test("a link that is silent for 90 seconds is replaced by a more patient one", async (context) => {
  const { relay, broker, heard, pass } = await start(context);
  pass(90);
  while (relay.isConnected) await once(heard, "change");
  await new Promise(setImmediate);
  pass(2);
  await once(heard, "change");
  assert.equal(relay.isConnected, true);
  assert.deepEqual(broker.keepAlives, [60, 120]);
});

test("a phone that has slept reconnects at once", async (context) => {
  const { relay, broker, timers } = await start(context);
  timers.setTime(Date.now() + 30_000);
  relay.wake();
  await once(broker, "connect");
  assert.equal(broker.keepAlives.length, 2);
});
