import { constants } from '../internal/fs-constants.js';
import { errno, priority, signals } from '../internal/os-constants.js';

export default Object.freeze({ ...errno, ...priority, ...signals, ...constants });
