// @ts-expect-error The package has no types.
import punycode from 'punycode/punycode.js';

export default punycode;
