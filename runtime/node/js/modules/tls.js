import net from 'node:net';
import { NO_SOCKET, oldStyleClass, refusing } from '../net/classes.js';

const TLSSocket = oldStyleClass('TLSSocket', net.Socket, function () {
  net.Socket.call(this);
  // http2-wrapper, and so got, looks up the class of `_parentWrap` when it loads.
  Object.assign(this, { encrypted: true, authorized: false, _handle: { _parentWrap: new net.Socket() } });
}, { getPeerCertificate: () => ({}), getProtocol: () => null, getCipher: () => undefined });

const Server = oldStyleClass('Server', net.Server, function (...args) { net.Server.call(this, ...args); });

export default {
  ...refusing('tls', 'SecureContext createSecureContext checkServerIdentity getCiphers', NO_SOCKET),
  TLSSocket,
  Server,
  connect: () => new TLSSocket().connect(),
  createServer: (/** @type {unknown[]} */ ...args) => new Server(...args),
  // The browser checks certificates, and does not say against what.
  rootCertificates: Object.freeze([]),
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: 'TLSv1.2',
  DEFAULT_MAX_VERSION: 'TLSv1.3',
};
