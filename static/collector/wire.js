/** Collector's binary messages. docs/protocol-collector.md has the layout. */

/** @typedef {{type: "course", slot: number, at: number, x: number, y: number, dx: number, dy: number, seq: number, boost: boolean, magnet: boolean}} CourseRecord */
/** @typedef {{type: "taken", slot: number, orb: number, successor?: {kind: number, x: number, y: number}}} TakenRecord */

const BOOST = 0x20;
const MAGNET = 0x40;
const TAKEN = 0x80;
const REPLACED = 0xa0;

/**
 * @param {ArrayBuffer} frame
 * @param {number} now the match clock, of which a record has only the low 16 bits
 * @returns {Generator<CourseRecord | TakenRecord>}
 */
export function* readFrame(frame, now) {
  const data = new DataView(frame);
  for (let at = 0; at < data.byteLength;) {
    const head = data.getUint8(at);
    const [kind, slot, word] = [head & 0xe0, head & 0x1f, data.getUint16(at + 1)];
    if (kind === TAKEN) {
      yield { type: "taken", slot, orb: word };
      at += 3;
      continue;
    }
    const packed = data.getUint32(at + 2);
    const place = { x: (packed >> 12) & 0xfff, y: packed & 0xfff };
    if (kind === REPLACED) {
      yield { type: "taken", slot, orb: word & 0x3fff, successor: { kind: word >> 14, ...place } };
      at += 6;
      continue;
    }
    yield {
      type: "course",
      slot,
      at: word + Math.round((now - word) / 0x10000) * 0x10000,
      ...place,
      dx: data.getInt8(at + 6),
      dy: data.getInt8(at + 7),
      seq: data.getUint8(at + 8),
      boost: Boolean(head & BOOST),
      magnet: Boolean(head & MAGNET),
    };
    at += 9;
  }
}

/**
 * @param {number} match
 * @param {{seq: number, dx: number, dy: number}} input
 */
export function writeInput(match, { seq, dx, dy }) {
  return Int8Array.of(match >> 8, match, seq, dx, dy).buffer;
}
