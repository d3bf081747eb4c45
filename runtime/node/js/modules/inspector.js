import EventEmitter from 'node:events';
import { refusing } from '../net/classes.js';

const ADVICE = "The engine is QuickJS, which has neither V8's debugger nor its coverage. Run without them.";

class Session extends EventEmitter {
  /** It never was connected. */
  disconnect() {}
}
Object.assign(Session.prototype, refusing('inspector.Session', 'connect connectToMainThread post', ADVICE));

export default {
  ...refusing('inspector', 'open waitForDebugger', ADVICE),
  Session,
  console,
  url: () => undefined,
  close() {},
};
