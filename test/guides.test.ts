// Follows each guide with the built command. That of the cluster is in cluster-guide.test.ts.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { listen, scratch } from '../packages/crawler/src/testing/web.ts';
import { exampleSite, page, terms } from './guides/site.ts';
import { comparable, followGuide, transcribe, type User } from './guides/transcript.ts';

const guide = (name: string): string => fs.readFileSync(new URL(`../docs/guides/${name}.md`, import.meta.url), 'utf8');
const codeIn = (name: string, language: string): string =>
  Array.from(guide(name).matchAll(/^```(\w+)\n(.*?)^```$/gms), ([, kind, code]) =>
    kind === language ? code : '',
  ).join('');

function damage({ cwd }: User, text: string): void {
  const db = path.join(cwd, 'webtable-data');
  const [file] = fs
    .readdirSync(db)
    .map((name) => path.join(db, name))
    .filter((each) => each.endsWith('.cells') && fs.readFileSync(each).includes(text));
  const bytes = fs.readFileSync(file);
  bytes[bytes.indexOf(text)] ^= 1;
  fs.writeFileSync(file, bytes);
}

describe.skipIf(process.platform === 'win32')('the guides print what they show', { timeout: 180_000 }, () => {
  test('watch a page', async () => {
    const pages = exampleSite();
    const promise = (text: string) => () => {
      pages['/terms'] = (now) => terms(text, `<p id="today">Today is ${now.toISOString().slice(0, 10)}.</p>`);
    };
    promise('We never sell your data.')();
    const posts: unknown[] = [];
    const receiver = http.createServer(async (request, response) => {
      posts.push(await json(request));
      response.end();
    });
    await followGuide('watch-a-page', {
      pages,
      ports: { 9000: await listen(receiver) },
      steps: {
        'the terms change': promise('We may sell your data.'),
        'the terms change again': promise('We sell your data.'),
        'the message arrives': () => expect.poll(() => posts, { timeout: 30_000 }).toHaveLength(1),
      },
    });
    const shown = JSON.parse(codeIn('watch-a-page', 'json'));
    expect(posts.map((post) => JSON.parse(comparable(JSON.stringify(post))))).toEqual([
      JSON.parse(comparable(JSON.stringify(shown))),
    ]);
  });

  test('archive a site', async () => {
    const pages = exampleSite();
    const raisePrices = () => {
      pages['/prices'] = page('Prices', '<p>£7 a month, under our <a href="/terms">terms</a>.</p>');
    };
    await followGuide('archive-a-site', { pages, steps: { 'the price rises': raisePrices } });
  });

  test('audit a site', async () => {
    const pages = exampleSite();
    const release = () => {
      pages['/prices'] += '<meta name="robots" content="noindex">';
      pages['/contact'] += '<a href="https://example.net/review">A review</a>';
    };
    await followGuide('audit-a-site', {
      pages,
      steps: { 'the FAQ is removed': () => delete pages['/faq'], 'the release goes wrong': release },
    });
  });

  test('use the engine', async () => {
    const saveProgram = ({ cwd, run }: User) => {
      fs.symlinkSync(path.resolve('node_modules'), path.join(cwd, 'node_modules'));
      fs.writeFileSync(path.join(cwd, 'prices.mjs'), codeIn('use-the-engine', 'js'));
      return run('node prices.mjs');
    };
    await followGuide('use-the-engine', { steps: { 'the program has run': saveProgram } });
  });

  test('run it as a service', async () => {
    const saved = ({ run }: User) => expect.poll(() => run('webtable sites'), { timeout: 30_000 }).toContain('every');
    await followGuide('run-as-a-service', { pages: exampleSite(), steps: { 'the schedule is saved': saved } });
  });

  test('recover from damage or a wrong clock', async () => {
    const pages = exampleSite();
    await followGuide('recover', {
      pages,
      steps: {
        'a site is stored': ({ run }) => run('webtable crawl example.org && webtable compact'),
        async 'a bit flips in a new body'(user) {
          pages['/terms'] = '<p>We sell.<!-- unmistakable -->';
          // A table that is made and compacted flushes the log, and merges nothing of the others.
          await user.run('webtable crawl && webtable table create other a && webtable compact other');
          damage(user, 'unmistakable');
        },
        async 'a crawl runs under a clock that is years ahead'({ run, setClockError }) {
          setClockError(3652 * 86_400_000);
          await run('webtable crawl');
          setClockError(0);
        },
      },
    });
  });

  test('output that a page has wrong is noticed, and a time of day is not', async () => {
    const block = (output: string): string => `\`\`\`console\n$ echo 2 new at 09:00:01\n${output}\n\`\`\`\n`;
    expect(await transcribe(block('2 new at 10:30:00'))).toBe(block('2 new at 10:30:00'));
    expect(await transcribe(block('3 new at 09:00:01'))).toBe(block('2 new at 09:00:01'));
  });

  test('a command that fails is noticed', async () => {
    await expect(transcribe('```console\n$ false\n```\n')).rejects.toThrow('false');
  });
});

test.skipIf(spawnSync('systemd-analyze', ['--version']).error)('systemd accepts the unit of the service guide', () => {
  const file = path.join(scratch(), 'webtable.service');
  // The check wants the unit's command to exist.
  fs.writeFileSync(file, codeIn('run-as-a-service', 'ini').replace('/usr/local/bin/webtable', process.execPath));
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', file], { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain('webtable.service');
});
