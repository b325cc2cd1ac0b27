// Signing and sealing. Every primitive is the libraries': `crypto.subtle` is missing over plain HTTP.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { ed25519, x25519 } from "@noble/curves/ed25519.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";

const NONCE_BYTES = 24;
const KEY_BYTES = 32;
const SIGNED_LINE = /^([0-9a-f]{64}) ([0-9a-f]{128}) (.*)$/s;

/** Gives a pair of keys: a new one, or that of a private key. */
export function newKeys({ key } = {}) {
  const { secretKey, publicKey } = ed25519.keygen(key && hexToBytes(key));
  return { key: bytesToHex(secretKey), public: bytesToHex(publicKey) };
}

/** Gives a function that makes a line of a body: the public key, the signature, and the body. */
export function signerFor(key) {
  const secretKey = hexToBytes(key);
  const publicKey = bytesToHex(ed25519.getPublicKey(secretKey));
  return (body) => `${publicKey} ${bytesToHex(ed25519.sign(utf8ToBytes(body), secretKey))} ${body}`;
}

export function partsOf(line) {
  const [, key, signature, body] = SIGNED_LINE.exec(line) ?? [];
  return { key, signature, body };
}

export function isSigned({ key, signature, body }) {
  if (!key) return false;
  return ed25519.verify(hexToBytes(signature), utf8ToBytes(body), hexToBytes(key), { zip215: false });
}

/** Encrypts a text for the owner of a public key, with a key pair of its own that is then thrown away. */
export function sealFor(publicKey, text) {
  const once = x25519.keygen();
  const shared = x25519.getSharedSecret(once.secretKey, ed25519.utils.toMontgomery(hexToBytes(publicKey)));
  return bytesToHex(concatBytes(once.publicKey, sealBetween(shared, once.publicKey).close(text)));
}

/** Gives nothing for what was altered, or sealed for someone else. */
export function unseal(key, sealed) {
  const bytes = hexToBytes(sealed);
  const sendersKey = bytes.subarray(0, KEY_BYTES);
  const shared = x25519.getSharedSecret(ed25519.utils.toMontgomerySecret(hexToBytes(key)), sendersKey);
  return sealBetween(shared, sendersKey).open(bytes.subarray(KEY_BYTES));
}

const sealBetween = (shared, sendersKey) => new Seal(bytesToHex(concatBytes(shared, sendersKey)));

/** What an invite's secret gives: a topic that tells nothing of it, and the key to all that is said there. */
export class Seal {
  #key;

  constructor(secret) {
    const derived = (purpose, bytes) => hkdf(sha256, hexToBytes(secret), undefined, utf8ToBytes(purpose), bytes);
    this.topic = `counterpool/${bytesToHex(derived("counterpool topic", 16))}`;
    this.#key = derived("counterpool key", KEY_BYTES);
  }

  close(text) {
    const nonce = randomBytes(NONCE_BYTES);
    return concatBytes(nonce, xchacha20poly1305(this.#key, nonce).encrypt(utf8ToBytes(text)));
  }

  /** Gives nothing for what was altered, or sealed under another secret. */
  open(sealed) {
    try {
      const cipher = xchacha20poly1305(this.#key, sealed.subarray(0, NONCE_BYTES));
      return new TextDecoder().decode(cipher.decrypt(sealed.subarray(NONCE_BYTES)));
    } catch {
      return "";
    }
  }
}

export const nonceOf = (sealed) => bytesToHex(sealed.subarray(0, NONCE_BYTES));
