// Arguments: a relay's address, and topic filters. Prints how many of a phone's messages it and each filter heard.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import mqtt from "mqtt";

const TOPICS_OF_A_PHONE = 17;
const [address, ...filters] = process.argv.slice(2);
const newTopic = () => `counterpool/${randomBytes(16).toString("hex")}`;
const topics = Array.from({ length: TOPICS_OF_A_PHONE }, newTopic);

async function listenTo(wanted) {
  const client = await mqtt.connectAsync(address, { protocolVersion: 4, rejectUnauthorized: false });
  const listener = { client, heard: new Set(), lastTopic: newTopic() };
  client.on("message", (topic) => listener.heard.add(topic));
  await client.subscribeAsync(listener.lastTopic);
  await client.subscribeAsync(wanted).catch(() => {}); // A refusal shows in what is heard.
  return listener;
}

const listeners = { phone: await listenTo(topics) };
for (const filter of filters) listeners[filter] = await listenTo(filter);

const sender = listeners.phone.client;
for (const topic of topics) sender.publish(topic, "sealed");

// A relay keeps one sender's messages in order, so a listener that has its last one has all that it will get.
const counts = {};
for (const [name, { client, heard, lastTopic }] of Object.entries(listeners)) {
  sender.publish(lastTopic, "last");
  while (!heard.has(lastTopic)) await once(client, "message");
  counts[name] = topics.filter((topic) => heard.has(topic)).length;
}
console.log(JSON.stringify(counts));
process.exit();
