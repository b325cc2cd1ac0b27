// One relay, which is tried again for as long as the table is live.
import mqtt from "mqtt";

const KEEP_ALIVE_SECONDS = 10;
const OPTIONS = {
  protocolVersion: 4,
  keepalive: KEEP_ALIVE_SECONDS,
  reschedulePings: false,
  connectTimeout: 8000,
  reconnectPeriod: 2000,
  reconnectOnConnackError: true,
  resubscribe: false,
  queueQoSZero: false,
  timerVariant: "native",
};

export class Relay {
  isConnected = false;
  #address;
  #topic;
  #listener;
  #client = null;
  #heardAt = 0;

  constructor(address, topic, listener) {
    this.#address = address;
    this.#topic = topic;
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
    on("connect", () => client.subscribe(this.#topic, (error) => client === this.#client && this.#note(!error)));
    on("close", () => this.#note(false));
    on("error", () => {}); // The client tries again by itself.
    on("message", (_, payload) => this.#listener.onMessage(payload));
    on("packetreceive", () => {
      this.#heardAt = Date.now();
    });
  }

  /** A phone that has slept finds its sockets dead, with no word of it. */
  wake() {
    if (!this.isConnected || Date.now() > this.#heardAt + 1200 * KEEP_ALIVE_SECONDS) this.reopen();
  }

  publish(sealed) {
    if (this.isConnected) this.#client.publish(this.#topic, sealed);
  }

  close({ atOnce = false } = {}) {
    const client = this.#client;
    this.#client = null;
    client?.end(atOnce || !this.isConnected);
    this.#note(false);
  }

  #note(isConnected) {
    if (isConnected === this.isConnected) return;
    this.isConnected = isConnected;
    this.#listener.onChange();
  }
}
