// The live table's worker: it signs, seals, checks and carries, away from the page and from Python.
import { Gate } from "./live/gate.js";
import { isSigned, newKeys, partsOf, Seal, sealFor, signerFor, unseal } from "./live/keys.js";
import { Relay } from "./live/relay.js";

let table = null;

/** Each invite has a gate of its own, so that noise under an earlier one cannot crowd out the table. */
function channelFor(secret, limits) {
  const seal = new Seal(secret);
  return { secret, seal, gate: new Gate(seal, limits) };
}

function connect({ run, relays: addresses, limits, secret, key, earlier }) {
  disconnect();
  const present = channelFor(secret, limits);
  const past = earlier.secrets.map((each) => channelFor(each, earlier.limits)).reverse();
  const channels = [present, ...past];
  const tell = (news) => postMessage({ news: { run, ...news } });
  const listener = {
    onChange: () => tell({ relays: relays.filter((relay) => relay.isConnected).length }),
    onMessage(topic, sealed) {
      const channel = channels.find(({ seal }) => seal.topic === topic);
      const message = channel?.gate.admit(sealed);
      if (message) tell({ message, earlier: channel === present ? "" : channel.secret });
    },
  };
  const topicsOf = (some) => some.map(({ seal }) => seal.topic);
  const relays = addresses.map((address) => new Relay(address, topicsOf(channels), listener));
  const earlierRelays = earlier.relays.map((address) => new Relay(address, topicsOf(past), listener));
  table = { present, past, relays, everyRelay: [...relays, ...earlierRelays], sign: signerFor(key) };
}

function disconnect() {
  for (const relay of table?.everyRelay ?? []) relay.close();
  table = null;
}

/** With a `secret`, it goes to those who are still under that earlier invite. */
function send({ body, enclosed, secret }) {
  const { seal, gate } = secret ? table.past.find((channel) => channel.secret === secret) : table.present;
  const line = table.sign(body);
  const sealed = seal.close([line, ...enclosed].join("\n\n"));
  gate.expectEcho(sealed);
  for (const relay of secret ? table.everyRelay : table.relays) relay.publish(seal.topic, sealed);
  return { line };
}

function wake({ hasMoved }) {
  for (const relay of table?.everyRelay ?? []) {
    if (hasMoved) relay.reopen();
    else relay.wake();
  }
}

function sealForEach({ publicKeys, text }) {
  const copies = Object.entries(publicKeys).map(([person, publicKey]) => [person, sealFor(publicKey, text)]);
  return { sealed: Object.fromEntries(copies) };
}

const REQUESTS = {
  keys: newKeys,
  connect,
  disconnect,
  send,
  wake,
  sign: ({ key, body }) => ({ line: signerFor(key)(body) }),
  check: ({ line }) => ({ isSigned: isSigned(partsOf(line)) }),
  seal: sealForEach,
  unseal: ({ key, sealed }) => ({ text: unseal(key, sealed) }),
};

addEventListener("message", ({ data: { number, effect } }) => {
  try {
    postMessage({ number, answer: REQUESTS[effect.request](effect) ?? {} });
  } catch (error) {
    postMessage({ number, answer: { trouble: String(error) } });
  }
});
