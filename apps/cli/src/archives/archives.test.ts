import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { http, scratchFile, warcRecord } from '../../../../packages/history/src/testing/warcs.ts';

const COMMAND = fileURLToPath(new URL('../../dist/webtable.js', import.meta.url));
const RECORDS = [warcRecord('response', '/a', 1, http('ferry')), warcRecord('response', '/b', 2, http('island'))];

/** Runs the command in a directory that holds `in.warc`. */
function workspace() {
  const cwd = path.dirname(scratchFile('in.warc', ...RECORDS));
  const run = (line: string, input?: string) =>
    spawnSync(process.execPath, [COMMAND, ...line.split(' ')], { cwd, input, encoding: 'utf8', env: {} });
  return { cwd, run };
}

test('an import can be searched at once, and part of it piped into another database', () => {
  const { run } = workspace();
  expect(run('import in.warc')).toMatchObject({ status: 0, stdout: 'Imported 2 captures.\n' });
  expect(run('search island').stdout).toContain('site.test/b');
  const { stdout } = run('export - site.test --since 2024-01-02');
  expect(JSON.parse(run('import - --db other --json', stdout).stdout)).toMatchObject({ captures: 1, skipped: {} });
  expect(run('cat site.test/b --db other').stdout).toBe('island');
});

test('damage is named on stderr and exits 1, with the summary of what was kept', () => {
  const { cwd, run } = workspace();
  fs.writeFileSync(path.join(cwd, 'cut.warc'), Buffer.concat(RECORDS).subarray(0, -9));
  const { status, stdout, stderr } = run('import cut.warc in.warc');
  expect([status, stdout]).toEqual([1, 'Imported 3 captures, 1 of them stored already.\n']);
  expect(stderr).toContain(`cut.warc, byte ${RECORDS[0].length}: the file is cut off.`);
});

test('an import that stores nothing says why and exits 1, though not beside one that stores something', () => {
  const { cwd, run } = workspace();
  fs.writeFileSync(path.join(cwd, 'text.wet'), warcRecord('conversion', '/a', 1, 'ferry'));
  fs.writeFileSync(path.join(cwd, 'part.warc'), warcRecord('response', '/a', 1, http('fer', {}, 206)));
  const reason = expect.stringContaining('text.wet holds no captures, only 1 conversion record.');
  expect(run('import text.wet')).toMatchObject({ status: 1, stderr: reason });
  expect(run('import part.warc')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('only a part of a file'),
  });
  expect(run('import text.wet in.warc')).toMatchObject({ status: 0, stderr: reason });
});

test('the built command reads a HAR', () => {
  const { run } = workspace();
  const request = { method: 'GET', url: 'http://site.test/' };
  const response = { status: 200, content: { mimeType: 'text/plain', text: 'café' } };
  const har = JSON.stringify({ log: { entries: [{ startedDateTime: '2024-01-01T12:00:00Z', request, response }] } });
  expect(run('import -', har)).toMatchObject({ status: 0, stdout: 'Imported 1 capture.\n' });
  expect(run('cat site.test').stdout).toBe('café');
});

test('a mistyped name creates no database, and replaces no file', () => {
  const { cwd, run } = workspace();
  expect(run('import absent.warc')).toMatchObject({ status: 1, stderr: 'There is no file absent.warc.\n' });
  expect(run('export out.warc').status).toBe(1);
  expect(fs.readdirSync(cwd)).toEqual(['in.warc']);
  run('import in.warc');
  expect(run('export in.warc other.test')).toMatchObject({
    status: 1,
    stderr: 'Nothing is stored under other.test.\n',
  });
  expect(run('export in.warc --since 2025 --until 2024').status).toBe(2);
  expect(fs.readFileSync(path.join(cwd, 'in.warc'))).toEqual(Buffer.concat(RECORDS));
});
