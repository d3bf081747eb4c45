// Starts the project's own Jest.
import { Module } from './commonjs.js';

/** @param {string[]} args */
export function main(args) {
  process.argv.splice(2, Infinity, '--runInBand', '--no-watchman', ...args);
  Module._load(process.argv[1], null, true);
}
