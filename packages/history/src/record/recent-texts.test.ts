import { afterEach, expect, test, vi } from 'vitest';
import { limits } from '../limits.ts';
import { RecentTexts } from './recent-texts.ts';

const version = { fingerprint: 'f' };
const texts = { large: 'x'.repeat(limits.recentTextBytes), second: 'Déjà vu', third: '日本語' };

function filled(): RecentTexts {
  const recent = new RecentTexts();
  for (const [key, text] of Object.entries(texts)) recent.keep(key, version, Buffer.from(text));
  return recent;
}

afterEach(() => vi.unstubAllEnvs().useRealTimers());

test('texts that do not fit in memory are given back too, until they are cleared', () => {
  const recent = filled();
  expect(['third', 'second'].map((key) => recent.get(key, version))).toEqual([texts.third, texts.second]);
  recent.clear();
  expect(recent.get('third', version)).toBeUndefined();
});

test('texts that nobody comes for are let go, with their file', () => {
  vi.useFakeTimers();
  const recent = filled();
  for (const _ of [1, 2]) {
    vi.advanceTimersByTime(limits.recentTextIdleMs - 1);
    expect(recent.get('third', version)).toBe(texts.third);
  }
  vi.advanceTimersByTime(limits.recentTextIdleMs);
  expect(['large', 'third'].map((key) => recent.get(key, version))).toEqual([undefined, undefined]);
});

test('texts stay while more are recorded, though there is no room for those', () => {
  vi.useFakeTimers();
  const recent = filled();
  for (let page = 0; page < limits.recentTexts; page++) recent.keep(`page ${page}`, version, Buffer.from('a'));
  for (const key of ['late', 'later']) {
    vi.advanceTimersByTime(limits.recentTextIdleMs - 1);
    recent.keep(key, version, Buffer.from('b'));
  }
  expect(['third', 'later'].map((key) => recent.get(key, version))).toEqual([texts.third, undefined]);
  recent.clear();
});

test('without a temporary folder, only those that fit in memory are kept', () => {
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, import.meta.filename);
  const recent = filled();
  expect([recent.get('large', version)?.length, recent.get('second', version)]).toEqual([
    texts.large.length,
    undefined,
  ]);
});
