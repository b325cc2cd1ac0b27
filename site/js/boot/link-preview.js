// A peek at a link, for the still card that shows before Python has started. Python reads it properly on the first
// tap. Both readers are tested against tests/samples/still-cards.json.
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const WIDTHS = [0, 2, 3, 5, 6, 7, 9, 10, 11]; // characters for a block of 0 to 8 bytes
const CHECKSUM_BYTES = 4;
const TRAILING = /[.,;:!?)\]}>"'”’»…*_~`\s]+$/; // what a sentence leaves on the end of a link
const TRAILING_BUT_BRACKETS = /[.,;:!?\]}>"'”’»…*_~`\s]+$/;
const BRIEF = /^[35]/; // the versions of a roll's short link, which only Python reads
const NO_POOLS = { pools: [] };
const MAX_LINK = 16_000;
const MAX_UNPACKED = 100_000;

export function splitLink(fragment) {
  const link = fragment
    .slice(0, MAX_LINK)
    .replace(/&(amp;|#0*38;)+/gi, "&")
    .replaceAll("&gt;", ">")
    .replaceAll("&lt;", "<");
  const parts = new URLSearchParams(link.replace(link.includes("(") ? TRAILING_BUT_BRACKETS : TRAILING, ""));
  const values = new Map([...parts].map(([key, value]) => [key.trim().toLowerCase(), value.trim()]));
  // In notation + is a plus, and a last ! or ) is its own.
  const notation = /(?:^|&)roll\.dice=([^&]*)/i.exec(link)?.[1];
  if (notation) values.set("roll.dice", new URLSearchParams(`is=${notation.replaceAll("+", "%2B")}`).get("is"));
  return values;
}

/** A link's kind, its name if it has one, and each side's pools that have dice. `games` are the built-in ones, by id. */
export async function peek(link, games) {
  const setup = link.has("cp.link") ? await packedSetup(link) : await plainSetup(link, games);
  const game = games[setup.game] ?? setup.game;
  if (game.notation) {
    return {
      kind: setup.kind,
      name: setup.name || setup.who || game.notation,
      player: [],
      opposition: [],
      difficulty: 0,
    };
  }
  const takenOff = (setup.automatic ?? 0) - (setup.bonus || 0);
  return {
    kind: setup.kind,
    name: setup.name || setup.who || game.name,
    player: poolsOf(setup, game, "player"),
    opposition: poolsOf(setup, game, "opposition"),
    difficulty: game.difficulty ? Math.max(0, takenOff) : 0,
  };
}

export function poolsLine({ player, opposition, difficulty }) {
  const against = difficulty ? [...opposition, { name: "difficulty", size: difficulty }] : opposition;
  const listed = (pools) => pools.map(({ name, size }) => `${name} ${size}`).join(", ");
  return [listed(player), listed(against)].filter(Boolean).join(" against ");
}

async function packedSetup(link) {
  const token = link.get("cp.link");
  if (BRIEF.test(token)) return { kind: "result", game: NO_POOLS };
  const [[kind, parcel]] = Object.entries(await unpack(token));
  if (kind === "table") return { kind, name: parcel.table.name || "A random table", game: NO_POOLS };
  if (parcel.campaign?.game) return { kind, name: parcel.name ?? parcel.campaign.name, game: NO_POOLS };
  if (parcel.sheet)
    return { kind, ...parcel, name: parcel.sheet.name, dice: { ...parcel.sheet.pools, ...parcel.sheet.numbers } };
  return { kind, ...parcel };
}

async function plainSetup(link, games) {
  const number = (key) => Number.parseInt(link.get(key), 10);
  return {
    kind: "setup",
    game: await gameOf(link, games),
    dice: Object.fromEntries([...link.keys()].map((key) => [key, number(key)])),
    name: link.get("roll.name"),
    bonus: number("roll.bonus"),
  };
}

/** Without an id, the game is the first that has the most of the link's pools and numbers. */
function gameOf(link, games) {
  if (link.has("roll.dice")) return { notation: link.get("roll.dice") };
  if (link.has("game.rules")) return unpack(link.get("game.rules"));
  if (link.has("game")) return link.get("game").toLowerCase().replace(/\W+$/, "");
  const fit = (id) => dialsOf(games[id]).filter((pool) => link.has(pool.id)).length;
  return Object.keys(games).sort((one, other) => fit(other) - fit(one))[0];
}

/** What a link can set. */
function dialsOf(game) {
  return [...game.pools.filter((pool) => !pool.size), ...(game.numbers ?? [])];
}

function poolsOf(setup, game, side) {
  const wordings = setup.words ?? game.settings?.[setup.setting] ?? [];
  const sign = side === "player" ? 1 : -1;
  const terms = (setup.terms ?? []).filter((term) => Math.sign(term.value) === sign);
  const namedDice = terms.reduce((sum, term) => sum + Math.abs(term.value), 0);

  function described(pool) {
    const name = wordings.find((wording) => wording.pool === pool.id)?.name ?? pool.name;
    const given = Number.isInteger(setup.dice?.[pool.id]) ? setup.dice[pool.id] : (pool.default ?? 0);
    return { name, size: game.pools.includes(pool) ? given + namedDice : given };
  }

  const pools = dialsOf(game)
    .filter((pool) => pool.side === side)
    .map(described);
  return pools.filter((pool) => pool.size);
}

async function unpack(token) {
  const letters = token.replace(/\W/g, "").slice(1);
  const bytes = letters.match(/.{1,11}/g).flatMap(blockBytes);
  const deflated = new Blob([new Uint8Array(bytes.slice(CHECKSUM_BYTES))]).stream();
  const inflated = deflated.pipeThrough(new DecompressionStream("deflate-raw"));
  const reader = inflated.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (text.length <= MAX_UNPACKED) {
    const { value, done } = await reader.read();
    if (done) break;
    text += value;
  }
  return JSON.parse(text);
}

function blockBytes(block) {
  const number = [...block].reduce((sum, letter) => sum * 62n + BigInt(DIGITS.indexOf(letter)), 0n);
  const byteAt = (_, place) => Number((number >> BigInt(8 * place)) & 255n);
  return Array.from({ length: WIDTHS.indexOf(block.length) }, byteAt).reverse();
}
