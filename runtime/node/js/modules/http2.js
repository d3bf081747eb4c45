import http from 'node:http';
import stream from 'node:stream';
import { NO_SOCKET, refusing } from '../net/classes.js';

const PSEUDO_HEADERS = 'status method authority scheme path protocol'.split(' ');
const HEADERS = `accept accept-encoding accept-language authorization cache-control connection content-disposition
  content-encoding content-length content-type cookie date etag expect host keep-alive location proxy-connection range
  set-cookie te transfer-encoding upgrade user-agent`.split(/\s+/);
const ERRORS =
  `no_error protocol_error internal_error flow_control_error settings_timeout stream_closed frame_size_error
  refused_stream cancel compression_error connect_error enhance_your_calm inadequate_security http_1_1_required`.split(
    /\s+/,
  );
const shout = (/** @type {string} */ name) => name.toUpperCase().replace(/\W/g, '_');

const constants = Object.fromEntries([
  ...PSEUDO_HEADERS.map((name) => [`HTTP2_HEADER_${shout(name)}`, `:${name}`]),
  ...HEADERS.map((name) => [`HTTP2_HEADER_${shout(name)}`, name]),
  ...http.METHODS.map((name) => [`HTTP2_METHOD_${shout(name)}`, name]),
  ...Object.entries(http.STATUS_CODES).map(([status, text]) => [`HTTP_STATUS_${shout(`${text}`)}`, Number(status)]),
  ...ERRORS.map((name, code) => [`NGHTTP2_${shout(name)}`, code]),
]);

export default {
  ...refusing('http2', 'connect getDefaultSettings getPackedSettings getUnpackedSettings', NO_SOCKET),
  constants,
  // Neither kind of server can listen, so one class does for both.
  createServer: http.createServer,
  createSecureServer: http.createServer,
  sensitiveHeaders: Symbol('sensitiveHeaders'),
  Http2ServerRequest: class Http2ServerRequest extends stream.Readable {},
  Http2ServerResponse: class Http2ServerResponse extends stream.Stream {},
};
