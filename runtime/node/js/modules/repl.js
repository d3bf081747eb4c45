import Module from 'node:module';
import { refusing } from '../net/classes.js';

export default {
  ...refusing('repl', 'start REPLServer', 'Nobody types into its terminal. Use node -e or node -p.'),
  Recoverable: class Recoverable extends SyntaxError {},
  REPL_MODE_SLOPPY: Symbol('repl-sloppy'),
  REPL_MODE_STRICT: Symbol('repl-strict'),
  builtinModules: Module.builtinModules,
  _builtinLibs: Module.builtinModules,
};
