import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

function picture(darkRow: number): Buffer {
  const png = new PNG({ width: 40, height: 80 });
  png.data.fill(255).fill(darkRow, darkRow * 160, (darkRow + 1) * 160);
  return PNG.sync.write(png);
}

async function dashboardOf(...screenshots: (Buffer | undefined)[]) {
  const dashboard = await newDashboard();
  for (const [n, screenshot] of screenshots.entries())
    await dashboard.history.record({
      ...response('/', day(n + 1), ''),
      drawn: { html: Buffer.from(`<p>Text ${n}</p>`), screenshot },
    });
  return dashboard;
}

const DIFF = `/diff?url=${HOME}&mode=screenshots`;

test('the API gives each side’s regions, and where its picture is', async () => {
  const { app, json } = await dashboardOf(picture(10), picture(60));
  const { before, after, problems } = (await json(`/api${DIFF}`)).screenshots;
  expect([before.regions, after.regions, problems]).toEqual([
    ...[8, 56].map((y) => [{ x: 0, y, width: 40, height: 8 }]),
    [],
  ]);
  expect(Buffer.from(await (await app.request(before.src)).arrayBuffer())).toEqual(picture(10));
});

test.each([
  [[undefined, picture(1)], 'The earlier version has no screenshot.', 1],
  [[picture(1), undefined], 'The later version has no screenshot.', 1],
  [[undefined, undefined], '--screenshots', 0],
  [[picture(1), picture(2).subarray(0, 60)], 'The later screenshot is damaged', 2],
  [[picture(1), picture(1)], 'The two screenshots are identical.', 2],
])('the screen says what it cannot show (%#)', async (screenshots, said, pictures) => {
  const screen = await (await dashboardOf(...screenshots)).html(DIFF);
  expect(screen).toContain(said);
  expect(screen.split('<img src="/screenshot')).toHaveLength(pictures + 1);
});
