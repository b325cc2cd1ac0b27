// What a message must pass before Python sees it, with the cheapest checks first. Python sets the limits.
import { isSigned, nonceOf, partsOf } from "./keys.js";

const REMEMBERED = 20_000;

/** Up to `burst` at once, and then `rate` a second. */
class Allowance {
  #limit;
  #left;
  #countedAt;

  constructor(limit, now) {
    this.#limit = limit;
    this.#left = limit.burst;
    this.#countedAt = now;
  }

  hasRoom(now) {
    const earned = ((now - this.#countedAt) / 1000) * this.#limit.rate;
    this.#left = Math.min(this.#limit.burst, this.#left + earned);
    this.#countedAt = now;
    return this.#left >= 1;
  }

  spend() {
    this.#left -= 1;
  }
}

const lastLineOf = (section) => partsOf(section.slice(section.lastIndexOf("\n") + 1));

function forgetTheOldest(collection) {
  if (collection.size > REMEMBERED) collection.delete(collection.keys().next().value);
}

export class Gate {
  #seal;
  #limits;
  #seen = new Set();
  #everyone;
  #people = new Map();

  constructor(seal, limits, now = performance.now()) {
    this.#seal = seal;
    this.#limits = limits;
    this.#everyone = new Allowance(limits.all, now);
  }

  /** Our own messages come back from every relay. */
  expectEcho(sealed) {
    this.#remember(nonceOf(sealed));
  }

  /**
   * The text of a message that is whole, new, within the rates and rightly signed, or else nothing.
   * An enclosed section that is wrongly signed is left out, so that it holds up no other.
   */
  admit(sealed, now = performance.now()) {
    if (sealed.length > this.#limits.bytes || this.#seen.has(nonceOf(sealed))) return "";
    const text = this.#seal.open(sealed);
    if (!text) return "";
    this.#remember(nonceOf(sealed));

    const sections = text.split("\n\n");
    if (sections.length > this.#limits.sections) return "";
    const [opening, ...enclosed] = sections;
    const { key, signature } = lastLineOf(opening);
    const sender = this.#people.get(key) ?? new Allowance(this.#limits.one, now);
    if (this.#seen.has(signature) || !sender.hasRoom(now) || !this.#everyone.hasRoom(now)) return "";
    this.#everyone.spend();
    if (!isSigned(lastLineOf(opening))) return "";

    // Only now is the sender known, so nobody can use up another's allowance.
    sender.spend();
    this.#people.set(key, sender);
    forgetTheOldest(this.#people);
    this.#remember(signature);
    return [opening, ...enclosed.filter((section) => isSigned(lastLineOf(section)))].join("\n\n");
  }

  #remember(mark) {
    this.#seen.add(mark);
    forgetTheOldest(this.#seen);
  }
}
