// What V8 says of text that is not JSON, or null if it is.

/** @param {string} text */
export default async function jsonError(text) {
  try {
    JSON.parse(text);
    return { value: null };
  } catch (error) {
    // Node 20 gives only the position.
    return { value: /** @type {Error} */ (error).message.replace(/ \(line \d+ column \d+\)$/, '') };
  }
}
