// Tables of five at one relay. Arguments: its address, and a JSON plan. Prints what arrived, and how late.
import { setTimeout as sleep } from "node:timers/promises";
import mqtt from "mqtt";

const PLAYERS = 5;
const [address, plan] = [process.argv[2], JSON.parse(process.argv[3])];
const delays = [];
let sent = 0;

async function seat(topic) {
  const client = await mqtt.connectAsync(address, { protocolVersion: 4, keepalive: 60, rejectUnauthorized: false });
  client.on("message", (_, payload) => delays.push(performance.now() - payload.readDoubleBE()));
  await client.subscribeAsync(topic);
  return (bytes) => {
    const payload = Buffer.alloc(bytes);
    payload.writeDoubleBE(performance.now());
    client.publish(topic, payload);
    sent += 1;
  };
}

async function every(seconds, until, act) {
  await sleep(1000 * seconds * Math.random());
  while (performance.now() < until) {
    act();
    await sleep(1000 * seconds);
  }
}

function roll(players) {
  const roller = players[1 + Math.floor(Math.random() * (PLAYERS - 1))];
  const [pledge, answer, dice] = plan.rollBytes;
  roller(pledge);
  players[0](answer);
  roller(dice);
}

const tables = [];
for (let table = 0; table < plan.tables; table += 1) {
  tables.push(await Promise.all(Array.from({ length: PLAYERS }, () => seat(`counterpool/${table}`))));
}
console.log("seated");
const until = performance.now() + 1000 * plan.seconds;
for (const players of tables) {
  every(plan.secondsBetweenRolls, until, () => roll(players));
  for (const say of players) every(plan.secondsBetweenBeats, until, () => say(plan.beatBytes));
}
await sleep(1000 * plan.seconds + 2000);
delays.sort((one, other) => one - other);
const at = (share) => delays[Math.floor(share * delays.length)];
console.log(JSON.stringify({ due: sent * PLAYERS, delivered: delays.length, median: at(0.5), slowest: at(0.99) }));
process.exit();
