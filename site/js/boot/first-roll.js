// What may happen before the rest of the app has arrived. The build defines FIRST_ACTIONS and FIRST_GAMES.
const PLAIN_POOLS = new RegExp(`^(game=(${FIRST_GAMES.join("|")})(&[a-z]+=\\d+)*)?$`);

export function isOnTheWayToAFirstRoll({ do: action, args }) {
  if (action === "shell.nav.start") return PLAIN_POOLS.test(args.fragment) && !args.place;
  if (action === "shell.news.opened") return args.storage.records?.length === 0 && !args.storage.hasFormat1;
  return FIRST_ACTIONS.includes(action);
}
