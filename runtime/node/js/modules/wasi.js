import { refusing } from '../net/classes.js';

export default refusing('wasi', 'WASI', 'Its engine has no WebAssembly. Use a JavaScript build of the package.');
