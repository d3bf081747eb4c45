// Serves lender.rs: each line of stdin calls a service of the folder that the argument names.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

/** @param {[string, string, [string, string][], boolean]} head @param {Uint8Array<ArrayBuffer>} body */
async function request([method, url, headers, follows], body) {
  const redirect = follows ? 'follow' : 'manual';
  const response = await fetch(url, { method, headers, redirect, body: body.length > 0 ? body : undefined });
  const value = [response.status, response.statusText, response.url, [...response.headers]];
  return { value, bytes: new Uint8Array(await response.arrayBuffer()) };
}

/** @param {string} name */
async function serviceOf(name) {
  if (name === '#fetch') return request;
  return (await import(pathToFileURL(`${process.argv[1]}/${name}.js`).href)).default;
}

/** @param {{ service: string, json: string, bytes: string }} call */
async function answer({ service, json, bytes }) {
  try {
    const result = await (await serviceOf(service))(JSON.parse(json), new Uint8Array(Buffer.from(bytes, 'base64')));
    return { json: JSON.stringify(result.value) ?? 'null', bytes: Buffer.from(result.bytes ?? []).toString('base64') };
  } catch (thrown) {
    const error = /** @type {Error & { code?: unknown }} */ (thrown);
    return { code: typeof error.code === 'string' ? error.code : 'EIO', message: String(error.message) };
  }
}

process.stdout.on('error', () => process.exit());
createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const call = JSON.parse(line);
    process.stdout.write(`${JSON.stringify({ id: call.id, ...(await answer(call)) })}\n`);
  })
  .on('close', () => process.exit());
