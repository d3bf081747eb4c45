import Stream from 'node:stream';

export default /** @type {any} */ (Stream).promises;
