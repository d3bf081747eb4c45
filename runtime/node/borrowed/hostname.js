// The standard form of an international name or of an IP address, or null if it is neither.

/** @param {string} text */
export default async function hostname(text) {
  const address = `http://${text}/`;
  const parsed = URL.canParse(address) ? new URL(address).hostname : null;
  // Chromium escapes some characters that the standard forbids.
  return { value: parsed?.includes('%') ? null : parsed };
}
