// SheetJS takes the CSV on stdin to XLSX and back. It has a process to itself, so that the peak memory is its own.
import { readFileSync } from 'node:fs';
import * as XLSX from 'xlsx';

const csv = readFileSync(0, 'utf8');
const [idle, started] = [process.memoryUsage.rss(), performance.now()];
const book = XLSX.write(XLSX.read(csv, { type: 'string', dense: true }), { type: 'buffer', compression: true });
const back = XLSX.write(XLSX.read(book, { dense: true }), { type: 'string', bookType: 'csv' });
const ms = performance.now() - started;
const bytes = process.resourceUsage().maxRSS * 1024 - idle;
console.log(JSON.stringify({ ms, bytes, lines: back.trim().split('\n').length }));
