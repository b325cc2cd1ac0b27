// Where this script came from, and what its address asks for.
const script = new URL(document.currentScript.src);

export const site = new URL(".", script).href;
export const findsPlainDice = script.searchParams.has("auto");
export const options = { isAuto: findsPlainDice };
