// The files that the import benchmark reads.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { scratch } from '../frame/measure.mjs';

const WARC_NAME = /\.warc(?:\.gz|\.xz)?$/;

function unpacked(file) {
  if (file.endsWith('.xz')) return execFileSync('xz', ['-dc', file], { maxBuffer: Infinity });
  return file.endsWith('.gz') ? gunzipSync(fs.readFileSync(file)) : fs.readFileSync(file);
}

function* recordsIn(bytes) {
  for (let start = 0; start < bytes.length; ) {
    const block = bytes.indexOf('\r\n\r\n', start) + 4;
    const end = block + Number(/^content-length: *(\d+)/im.exec(bytes.toString('latin1', start, block))[1]) + 4;
    yield bytes.subarray(start, end);
    start = end;
  }
}

const gzipEach = (records) => Buffer.concat(Array.from(records, (record) => gzipSync(record)));

/** Copies of some files in both usual forms, plain and with each record gzipped, and the size of the plain ones. */
export function bothForms(files) {
  const [directory, forms] = [scratch(), { plain: [], gzipped: [], bytes: 0 }];
  for (const [index, file] of files.entries()) {
    const [bytes, name] = [unpacked(file), path.join(directory, `${index}.warc`)];
    fs.writeFileSync(name, bytes);
    fs.writeFileSync(`${name}.gz`, gzipEach(recordsIn(bytes)));
    forms.plain.push(name);
    forms.gzipped.push(`${name}.gz`);
    forms.bytes += bytes.length;
  }
  return forms;
}

/** `bothForms` of the archives in a folder. */
export function archivesIn(folder) {
  const names = fs.readdirSync(folder).filter((name) => WARC_NAME.test(name));
  assert(names.length > 0, `${folder} has no .warc, .warc.gz or .warc.xz file.`);
  return bothForms(names.map((name) => path.join(folder, name)));
}

/** Writes a file with a response for each `{ url, html }`, whose text is in Latin-1, and gives its path. */
export function writeWarc(pages, date) {
  const records = pages.map(({ url, html }) => {
    const block = `HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n${html}`;
    const fields = [
      'WARC/1.1',
      'WARC-Type: response',
      `WARC-Record-ID: <urn:uuid:${randomUUID()}>`,
      `WARC-Date: ${date.toISOString()}`,
      `WARC-Target-URI: ${url}`,
      `Content-Length: ${block.length}`,
    ];
    return Buffer.from(`${fields.join('\r\n')}\r\n\r\n${block}\r\n\r\n`, 'latin1');
  });
  const file = path.join(scratch(), 'pages.warc.gz');
  fs.writeFileSync(file, gzipEach(records));
  return file;
}
