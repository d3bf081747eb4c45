import http from 'node:http';
import { oldStyleClass } from '../net/classes.js';

const Agent = oldStyleClass('Agent', http.Agent, function (options) {
  http.Agent.call(this, options);
  Object.assign(this, { defaultPort: 443, protocol: 'https:' });
});
const Server = oldStyleClass('Server', http.Server, function (...args) { Reflect.apply(http.Server, this, args); });
const globalAgent = new Agent({ keepAlive: true });

/** @param {unknown[]} args @returns {http.ClientRequest} */
const request = (...args) => Reflect.construct(http.ClientRequest, [...args, { _defaultAgent: globalAgent }]);

export default {
  Agent, Server, globalAgent, request,
  createServer: (/** @type {unknown[]} */ ...args) => new Server(...args),
  get: (/** @type {unknown[]} */ ...args) => request(...args).end(),
};
