/** @param {{ isTTY?: boolean, getColorDepth?: () => number }} stream */
export function wantsColor(stream) {
  const forced = process.env.FORCE_COLOR;
  if (forced !== undefined) return /^([123]|true|)$/.test(forced);
  return Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? 4) > 2;
}
