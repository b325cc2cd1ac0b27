// One relay, which is tried again for as long as the table is live.
//
// A browser shows nothing of a message until all of it has come, and the answer to a ping waits behind it. At
// 50 kbit/s the largest message takes 40 seconds to go up, and as long to come back. So a link counts as dead only
// after a longer silence than that, and any packet ends the silence.
import mqtt from "mqtt";

const KEEP_ALIVE_SECONDS = 60; // MQTT.js gives up after one and a half times this, and so does the relay.
const LONGEST_KEEP_ALIVE_SECONDS = 240;
const TICK_MILLISECONDS = 10_000;
const SLEEP_MILLISECONDS = 1.2 * TICK_MILLISECONDS; // A longer gap between ticks means that the phone has slept.
const OPTIONS = {
  protocolVersion: 4,
  keepalive: KEEP_ALIVE_SECONDS,
  connectTimeout: 20_000,
  reconnectPeriod: 2000,
  reconnectOnConnackError: true,
  resubscribe: false,
  queueQoSZero: false,
  timerVariant: "native",
};

export class Relay {
  isConnected = false;
  #address;
  #topics;
  #listener;
  #client = null;
  #unsubscribed = new Set();
  #ticker;
  #tickedAt = 0;
  #hasSlept = false; // since the relay was last heard

  /** It counts as connected once the first of `topics` is subscribed. */
  constructor(address, topics, listener) {
    this.#address = address;
    this.#topics = topics;
    this.#listener = listener;
    this.reopen();
  }

  reopen() {
    this.close({ atOnce: true });
    try {
      this.#client = mqtt.connect(this.#address, { ...OPTIONS });
    } catch {
      return; // The browser forbids this address. The table shows as offline.
    }
    const client = this.#client;
    const on = (event, handle) => client.on(event, (...details) => client === this.#client && handle(...details));
    on("connect", () => {
      this.#unsubscribed = new Set(this.#topics);
      this.#subscribe();
    });
    on("close", () => this.#note(false));
    on("error", (error) => allowLongerSilenceAfter(error, client.options)); // The client tries again by itself.
    on("message", (topic, payload) => this.#listener.onMessage(topic, payload));
    on("packetreceive", () => {
      this.#hasSlept = false;
      client.reschedulePing(true); // MQTT.js does not do this for a message.
    });
    this.#tickedAt = Date.now();
    this.#ticker = setInterval(() => this.#tick(), TICK_MILLISECONDS);
  }

  /** Reconnect if the link is down or the phone has slept, which leaves its sockets dead with no word of it. */
  wake() {
    this.#checkForSleep();
    if (!this.isConnected || this.#hasSlept) this.reopen();
  }

  publish(topic, sealed) {
    if (this.isConnected) this.#client.publish(topic, sealed);
  }

  close({ atOnce = false } = {}) {
    const client = this.#client;
    this.#client = null;
    clearInterval(this.#ticker);
    client?.end(atOnce || !this.isConnected);
    this.#note(false);
  }

  /** Ask again for the topics that were refused, and ping, since the relay must hear from a phone that only receives. */
  #tick() {
    this.#checkForSleep();
    this.#tickedAt = Date.now();
    if (!this.#client.connected) return;
    this.#subscribe();
    this.#client.sendPing();
  }

  #checkForSleep() {
    this.#hasSlept ||= Date.now() > this.#tickedAt + SLEEP_MILLISECONDS;
  }

  /** Ask for each topic by itself, so that one refusal does not fail the rest. */
  #subscribe() {
    const client = this.#client;
    for (const topic of this.#unsubscribed) {
      client.subscribe(topic, (error) => {
        if (error || client !== this.#client) return;
        this.#unsubscribed.delete(topic);
        if (topic === this.#topics[0]) this.#note(true);
      });
    }
  }

  #note(isConnected) {
    if (isConnected === this.isConnected) return;
    this.isConnected = isConnected;
    this.#listener.onChange();
  }
}

/** Double the next connection's patience if this one fell silent, in case the link is only slower than we allow for. */
function allowLongerSilenceAfter(error, options) {
  if (error.message !== "Keepalive timeout") return;
  options.keepalive = Math.min(2 * options.keepalive, LONGEST_KEEP_ALIVE_SECONDS);
}
