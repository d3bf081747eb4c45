// Makes one kind of Office file from another.
import assert from 'node:assert/strict';
import XLSX from 'xlsx';

const { CFB } = XLSX;

/**
 * The package with one of its content types replaced.
 * @param {Buffer} bytes
 * @param {string} old
 * @param {string} replacement
 * @returns {Buffer}
 */
export function retyped(bytes, old, replacement) {
  const zip = CFB.read(bytes, { type: 'buffer' });
  const entry = CFB.find(zip, '/[Content_Types].xml');
  const types = Buffer.from(entry.content).toString();
  assert(types.includes(old), `${old} is not in ${types}`);
  CFB.utils.cfb_add(zip, '/[Content_Types].xml', Buffer.from(types.replace(old, replacement)));
  return CFB.write(zip, { type: 'buffer', fileType: 'zip' });
}
