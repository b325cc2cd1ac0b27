// Carries requests to a Discord webhook. Python writes them, and decides what each answer means.

async function send({ method, address, body, patience }) {
  if (!navigator.onLine) return { isOffline: true };
  try {
    const response = await fetch(address, {
      method,
      body,
      headers: body ? { "Content-Type": "application/json" } : {},
      cache: "no-store",
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal: AbortSignal.timeout(patience),
    });
    return { status: response.status, text: await response.text() };
  } catch {
    return {}; // The browser does not say whether the request went out.
  }
}

function pauseUntilOnline({ milliseconds }) {
  const signal = AbortSignal.timeout(milliseconds);
  return new Promise((resolve) => {
    signal.onabort = () => resolve();
    addEventListener("online", () => resolve(), { signal });
  });
}

export const discordEffects = { discord: send, "discord-pause": pauseUntilOnline };
