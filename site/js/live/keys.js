// Signing and sealing. Every primitive is the libraries': `crypto.subtle` is missing over plain HTTP.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import * as ed25519 from "@noble/ed25519";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";

const NONCE_BYTES = 24;
const SIGNED_LINE = /^([0-9a-f]{64}) ([0-9a-f]{128}) (.*)$/s;

ed25519.hashes.sha512 = sha512;

export function newKeys() {
  const { secretKey, publicKey } = ed25519.keygen();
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

/** What an invite's secret gives: a topic that tells nothing of it, and the key to all that is said there. */
export class Seal {
  #key;

  constructor(secret) {
    const derived = (purpose, bytes) => hkdf(sha256, hexToBytes(secret), undefined, utf8ToBytes(purpose), bytes);
    this.topic = `counterpool/${bytesToHex(derived("counterpool topic", 16))}`;
    this.#key = derived("counterpool key", 32);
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
