// The live table's worker: it signs, seals, checks and carries, away from the page and from Python.
import { Gate } from "./live/gate.js";
import { newKeys, Seal, signerFor } from "./live/keys.js";
import { Relay } from "./live/relay.js";

let table = null;

function connect({ run, relays: addresses, limits, secret, key }) {
  disconnect();
  const seal = new Seal(secret);
  const gate = new Gate(seal, limits);
  const tell = (news) => postMessage({ news: { run, ...news } });
  const listener = {
    onChange: () => tell({ relays: relays.filter((relay) => relay.isConnected).length }),
    onMessage(_, sealed) {
      const message = gate.admit(sealed);
      if (message) tell({ message });
    },
  };
  const relays = addresses.map((address) => new Relay(address, [seal.topic], listener));
  table = { seal, gate, relays, sign: signerFor(key) };
}

function disconnect() {
  for (const relay of table?.relays ?? []) relay.close();
  table = null;
}

function send({ body, enclosed }) {
  const line = table.sign(body);
  const sealed = table.seal.close([line, ...enclosed].join("\n\n"));
  table.gate.expectEcho(sealed);
  for (const relay of table.relays) relay.publish(table.seal.topic, sealed);
  return { line };
}

function wake({ hasMoved }) {
  for (const relay of table?.relays ?? []) {
    if (hasMoved) relay.reopen();
    else relay.wake();
  }
}

const REQUESTS = { keys: newKeys, connect, disconnect, send, wake, sign: ({ body }) => ({ line: table.sign(body) }) };

addEventListener("message", ({ data: { number, effect } }) => {
  try {
    postMessage({ number, answer: REQUESTS[effect.request](effect) ?? {} });
  } catch (error) {
    postMessage({ number, answer: { trouble: String(error) } });
  }
});
