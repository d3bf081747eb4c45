import { refusing } from '../net/classes.js';
import { Deserializer } from '../v8/read.js';
import { Serializer } from '../v8/write.js';

const ADVICE = 'The engine is QuickJS, not V8.';

/** @param {unknown} value */
function serialize(value) {
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

/** @param {ArrayBufferView} buffer */
function deserialize(buffer) {
  const deserializer = new Deserializer(buffer);
  deserializer.readHeader();
  return deserializer.readValue();
}

function getHeapStatistics() {
  const { heapTotal, heapUsed, external } = process.memoryUsage();
  const limit = heapUsed + process.availableMemory();
  return {
    total_heap_size: heapTotal,
    total_physical_size: heapTotal,
    total_available_size: limit - heapUsed,
    used_heap_size: heapUsed,
    heap_size_limit: limit,
    external_memory: external,
  };
}

export default {
  ...refusing('v8', 'getHeapSnapshot writeHeapSnapshot getHeapCodeStatistics GCProfiler', ADVICE),
  // As in Node while it is not measuring.
  takeCoverage() {},
  stopCoverage() {},
  Serializer,
  Deserializer,
  DefaultSerializer: Serializer,
  DefaultDeserializer: Deserializer,
  serialize,
  deserialize,
  getHeapStatistics,
  getHeapSpaceStatistics: () => [],
  cachedDataVersionTag: () => 0,
  /** Flags tune V8, so a script runs the same without them. @param {string} flags */
  setFlagsFromString: (flags) => process.emitWarning(`${flags} has no effect. ${ADVICE}`),
  startupSnapshot: { isBuildingSnapshot: () => false },
};
