// The worker's checks, on the real keys. `tests/test_live_worker.py` runs this with the app's own limits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Gate } from "../site/js/live/gate.js";
import { isSigned, newKeys, partsOf, Seal, sealFor, signerFor, unseal } from "../site/js/live/keys.js";

const limits = JSON.parse(process.env.LIMITS);
const seal = new Seal("00112233445566778899aabbccddeeff");
const [ann, bob] = [newKeys(), newKeys()];
const [annSigns, bobSigns] = [signerFor(ann.key), signerFor(bob.key)];
const newGate = () => new Gate(seal, limits, 0);

test("a sealed and signed message comes through once", () => {
  const gate = newGate();
  const line = annSigns('{"says":"here"}');
  const sealed = seal.close(line);
  assert.equal(gate.admit(sealed, 0), line);
  assert.equal(gate.admit(sealed, 0), "");
  assert.equal(gate.admit(seal.close(line), 0), "", "sealed anew by someone else at the table");
});

test("a change to any byte drops it, and does not spoil the true one", () => {
  const gate = newGate();
  const sealed = seal.close(annSigns("{}"));
  for (let place = 0; place < sealed.length; place += 1) {
    assert.equal(gate.admit(sealed.with(place, sealed[place] ^ 1), 0), "");
    assert.equal(gate.admit(sealed.subarray(0, place), 0), "");
  }
  assert.notEqual(gate.admit(sealed, 0), "");
});

test("another invite has another topic, and opens nothing", () => {
  const other = new Seal("ffeeddccbbaa99887766554433221100");
  assert.notEqual(other.topic, seal.topic);
  assert.equal(newGate().admit(other.close(annSigns("{}")), 0), "");
});

test("a wrong signature drops a message, or only the enclosed section that it is in", () => {
  const asBob = annSigns("{}").replace(ann.public, bob.public);
  const changed = annSigns('{"face":1}').replace('{"face":1}', '{"face":6}');
  for (const text of [asBob, changed, "{}", `${changed}\n\n${bobSigns("{}")}`]) {
    assert.equal(newGate().admit(seal.close(text), 0), "");
  }
  const [note, good] = [bobSigns("{}"), annSigns("[]")];
  assert.equal(newGate().admit(seal.close([note, changed, "", good].join("\n\n")), 0), `${note}\n\n${good}`);
});

test("too many bytes or sections drop it", () => {
  assert.notEqual(newGate().admit(seal.close(annSigns("x".repeat(limits.bytes - 1000))), 0), "");
  assert.equal(newGate().admit(seal.close(annSigns("x".repeat(limits.bytes))), 0), "");
  const sections = Array(limits.sections + 1).fill(annSigns("{}"));
  assert.equal(newGate().admit(seal.close(sections.join("\n\n")), 0), "");
});

test("one person's flood is cut to the rate, and others are still heard", () => {
  const gate = newGate();
  const admitted = (first, now) =>
    Array.from({ length: 200 }, (_, number) => gate.admit(seal.close(annSigns(`${first + number}`)), now)).filter(
      Boolean,
    );
  assert.equal(admitted(0, 0).length, limits.one.burst);
  assert.notEqual(gate.admit(seal.close(bobSigns("{}")), 0), "");
  assert.equal(admitted(200, 1000).length, limits.one.rate);
});

test("a flood under many keys is cut too", () => {
  const gate = newGate();
  const flood = Array.from({ length: limits.all.burst + 40 }, () => seal.close(signerFor(newKeys().key)("{}")));
  assert.equal(flood.filter((sealed) => gate.admit(sealed, 0)).length, limits.all.burst);
});

test("only its member can open a sealed invite", () => {
  const sealed = sealFor(ann.public, "the new secret");
  assert.equal(unseal(ann.key, sealed), "the new secret");
  assert.equal(unseal(bob.key, sealed), "");
  assert.notEqual(sealFor(ann.public, "the new secret"), sealed);
});

test("stored keys sign as RFC 8032's first example says, and stored secrets keep their topic", () => {
  const key = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
  const line = partsOf(signerFor(key)(""));
  assert.equal(line.key, "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a");
  assert.match(line.signature, /^e5564300c360ac729086e2cc806e828a/);
  assert.ok(isSigned(line));
  assert.equal(newKeys({ key }).public, line.key);
  assert.equal(seal.topic, "counterpool/bc71d802c1720ba4d9caa490072f78d6");
});
