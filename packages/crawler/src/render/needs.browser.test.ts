import { expect } from 'vitest';
import { scripted, test } from '../testing/browser.ts';
import { renderedWorld } from '../testing/rendered.ts';
import { HOME, links, prose, typed } from '../testing/web.ts';

const full = (n, more = '') => `<p>${[0, 1, 2, 3].map((part) => prose(10 * n + part))}</p>${more}`;
const paths = (folder, count) => Array.from({ length: count }, (_, n) => `/${folder}/${n}`);
const pagesAt = (list, make) => Object.fromEntries(list.map((path, n) => [path, make(n)]));
const SCRIPT = '<script src="/site.js"></script>';

test('only the kinds of page that drawing adds to are drawn, and later crawls know which', async () => {
  const [posts, goods] = [paths('posts', 8), paths('goods', 3)];
  const web = await renderedWorld({
    '/': links(...posts, ...goods, '/posts/app'),
    ...pagesAt(posts, (n) => full(n, SCRIPT)),
    ...pagesAt(goods, (n) => full(20 + n, `<b id="price"></b>${SCRIPT}`)),
    '/posts/app': scripted("say('app')"),
    '/site.js': typed(
      'text/javascript',
      "if (window.price) fetch('/price').then(r => r.text()).then(t => price.append(t))",
    ),
    '/price': typed('text/plain', '12 crowns'),
  });
  expect((await web.render()).drawn).toBe(2 + 3 + 1);
  expect(await web.drawn()).toEqual(expect.arrayContaining([...goods, '/posts/app']));
  expect(web.hits('/site.js')).toHaveLength(1);

  web.routes['/price'] = typed('text/plain', '20 crowns');
  expect(await web.crawl()).toMatchObject({ changed: 3, drawn: 3 + 3 + 1 });
  expect(await web.text('/goods/2')).toContain('20 crowns');
});

test('probes take pages in turn, so one that only drawing tells from its kind is found, and stays drawn', async () => {
  const posts = paths('posts', 4);
  const script = (text) =>
    typed('text/javascript', `if (location.pathname === '/posts/3') document.body.append('${text}')`);
  const web = await renderedWorld({
    '/': links(...posts),
    ...pagesAt(posts, (n) => full(n, SCRIPT)),
    '/site.js': script('9 left'),
  });
  const settings = { perHost: 1, delayMs: 1 };
  await web.render(settings);
  expect(await web.drawn()).toEqual(['/posts/0', '/posts/1']);
  expect((await web.render(settings)).changed).toBe(1);
  for (const text of ['', '8 left']) {
    web.routes['/site.js'] = script(text);
    await web.render(settings);
    expect(await web.text('/posts/3')).toBe(`${full(3).replace(/<.*?>/g, '')}\n${text}`.trim());
  }
});

test('a page of a kind that needs drawing has a change when its script first adds to it', async () => {
  const script = (path) =>
    typed('text/javascript', `if (location.pathname <= '${path}') document.body.append('9 left')`);
  const posts = paths('posts', 2);
  const web = await renderedWorld({
    '/': links(...posts),
    ...pagesAt(posts, (n) => full(n, SCRIPT)),
    '/site.js': script('/posts/0'),
  });
  await web.render({ perHost: 1, delayMs: 1 });
  web.routes['/site.js'] = script('/posts/1');
  await web.render();
  expect(await web.history.pages.version(`${HOME}posts/1`)).toMatchObject({ change: 'changed' });
});

test('a banner that every page gains does not have them all drawn', async () => {
  const posts = paths('posts', 8);
  const web = await renderedWorld({
    '/': links(...posts),
    ...pagesAt(posts, (n) => full(n, SCRIPT)),
    '/site.js': typed('text/javascript', "document.body.append('We use cookies')"),
  });
  expect((await web.render()).drawn).toBe(3);
});

test('screenshots have each version drawn once, and turning rendering on or off is no change', async () => {
  const web = await renderedWorld({ '/': full(1, links('/app')), '/app': scripted("say('app')") });
  const { pages } = web.history;
  await web.crawl();
  const rendering = { screenshots: true };
  expect(await web.crawl({}, { rendering })).toMatchObject({ drawn: 2, changed: 0 });
  expect(await web.crawl()).toMatchObject({ drawn: 1, changed: 0 });
  web.routes['/'] = full(2, links('/app'));
  expect(await web.crawl()).toMatchObject({ drawn: 2, changed: 1 });
  expect(await pages.screenshots(HOME)).toHaveLength(2);

  const off = await web.crawl({}, { rendering: { render: null } });
  expect([off.drawn, off.changed, off.needScripts]).toEqual([undefined, 0, [`${HOME}app`]]);
  expect((await web.history.sites.get(HOME)).settings).not.toHaveProperty('screenshots');
});

const json = (value) => typed('application/json', JSON.stringify(value));
const changesOf = async ({ history }, path = '') =>
  (await history.pages.versions(HOME + path).toArray()).filter(({ change }) => change === 'changed').length;

test.each([
  [
    'its data',
    (edited) => ({ '/data': json(edited ? 'Cancelled' : '') }),
    "fetch('/data').then((r) => r.json()).then((t) => a.append(t))",
  ],
  [
    'its script file',
    (edited) => ({ '/site.js': typed('text/javascript', edited ? "a.append('Cancelled')" : '0') }),
    '',
  ],
  [
    'the words that it removes',
    (edited) => ({ '/data': json(edited) }),
    "fetch('/data').then((r) => r.json()).then((is) => (is ? b : c).remove())",
  ],
])('a single watched page has a change at once after an edit to %s', async (_, routes, script) => {
  const web = await renderedWorld({
    '/': full(1, `<p id=a>Ferry</p><p id=b>On time</p><p id=c>Late</p>${SCRIPT}<script>${script}</script>`),
    ...routes(false),
  });
  for (const _ of [1, 2]) await web.render();
  Object.assign(web.routes, routes(true));
  await web.render();
  expect(await changesOf(web)).toBe(1);
});

test('a page that was passed over is drawn when its embedded data changes, and that is a change after a reindex too', async () => {
  const posts = paths('posts', 8);
  const post = (n, note) =>
    full(
      n,
      `<script type="application/json" id="note">"${note}"</script><script>document.body.append(JSON.parse(note.text))</script>`,
    );
  const web = await renderedWorld({ '/': links(...posts), ...pagesAt(posts, (n) => post(n, '')) });
  const settings = { perHost: 1, delayMs: 1 };
  await web.render(settings);
  web.routes['/posts/7'] = post(7, 'We may sell');
  expect((await web.render(settings)).changed).toBe(1);
  await web.history.reindex();
  expect(await changesOf(web, 'posts/7')).toBe(1);
});

test('pages that each ask for JSON of their own are all drawn, though it only repeats what was served', async () => {
  const goods = paths('goods', 4);
  const script = "fetch('/api' + location.pathname).then((r) => r.json()).then((t) => fee.textContent = t)";
  const web = await renderedWorld({
    '/': links(...goods),
    ...pagesAt(goods, (n) => full(n, `<p id=fee>10</p><script>${script}</script>`)),
    '*': json(10),
  });
  expect((await web.render()).drawn).toBe(4);
});
