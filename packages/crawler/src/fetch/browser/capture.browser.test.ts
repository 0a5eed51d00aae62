import { expect } from 'vitest';
import { codesOf, drawnWeb, scripted, test } from '../../testing/browser.ts';
import { typed } from '../../testing/web.ts';

const square = (colour) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><rect width="40" height="40" fill="${colour}"/></svg>`;
const sheet = (css) => `((sheet) => (sheet.replaceSync('${css}'), [sheet]))(new CSSStyleSheet())`;

test.each([
  [
    'open, closed and declarative shadow roots',
    scripted(
      `const outer = app.attachShadow({ mode: 'closed' }); outer.innerHTML = '<b>closed</b><p></p>';
      outer.adoptedStyleSheets = ${sheet('b { color: red }')};
      outer.lastChild.attachShadow({ mode: 'open' }).innerHTML = 'inner'`,
      '<div><template shadowrootmode="closed"><i>declared <slot></slot></i></template>slotted</div>',
    ),
  ],
  [
    'inserted, adopted and disabled rules',
    scripted(
      `say('styled'); a.sheet.insertRule('#app { color: green }'); b.sheet.insertRule('#app::after { content: "</sty' + 'le>" }');
      c.sheet.disabled = true; document.adoptedStyleSheets = ${sheet('#app { font-size: 40px }')}`,
      `<style id="a"></style><style id="b">#app { margin: 9px }</style><style id="c">#app { opacity: 0 }</style>
      <style>#app { --edge: 4px solid; border: var(--edge); border-top-color: red }</style>`,
    ),
  ],
  [
    'custom elements that are hidden until defined',
    scripted(
      "customElements.define('x-a', class extends HTMLElement {})",
      '<link rel="stylesheet" href="/css/defined.css"><x-a>shown</x-a><x-b>not</x-b>',
    ),
  ],
  [
    'form state',
    scripted(
      "a.value = 'typed'; b.checked = true; c.value = '\\n<x>'; d.value = 'two'",
      '<form><input id="a" name="attributes"><input id="b" name="firstChild" type="checkbox"><textarea id="c"></textarea><select id="d"><option selected>one<option>two</select></form>',
    ),
  ],
  [
    'canvases and blob images',
    scripted(
      `c.getContext('2d').fillRect(5, 5, 30, 30);
      const blob = () => URL.createObjectURL(new Blob(['${square('blue')}'], { type: 'image/svg+xml' }));
      kept.src = blob(); revoked.src = blob(); revoked.onload = () => URL.revokeObjectURL(revoked.src);
      app.style = 'height: 40px; background: url(' + blob() + ')'`,
      '<style>canvas { margin: 20px }</style><canvas id="c">fallback</canvas><img id="kept"><img id="revoked">',
    ),
  ],
  [
    'images that load as they come into view',
    scripted(
      "new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (lazy.src = '/square.svg')).observe(lazy)",
      '<div style="height: 2000px"></div><img id="lazy" width="40" height="40"><div style="height: 2000px"></div>',
    ),
  ],
  [
    'frames of the same origin',
    scripted(
      'blank.contentDocument.body.innerHTML = \'<b>written & "quoted"</b>\'',
      '<iframe id="blank"></iframe><iframe src="/css/frame"></iframe>',
    ),
  ],
  [
    'animations, and what is loaded before the URL changes',
    scripted(
      "say('faded in'); app.style.opacity = 0; app.animate({ opacity: 1 }, { duration: 1e6, fill: 'forwards' }); onload = () => history.pushState(0, '', '/far/away')",
      '<img src="square.svg"><noscript>Turn scripts on</noscript>',
    ),
  ],
])('%s look the same with no script running', async (_, page) => {
  const { draw, routes } = await drawnWeb({
    '/': page,
    '/square.svg': typed('image/svg+xml', square('red')),
    '/css/defined.css': typed('text/css', ':not(:defined) { display: none } x-a { background: url(../square.svg) }'),
    '/css/frame': scripted("app.attachShadow({ mode: 'closed' }).append('framed')", '<img src="../square.svg">'),
  });
  const drawn = await draw('/', { screenshot: true });
  expect(drawn.problems).toEqual([]);
  expect(drawn.html).not.toMatch(/script|blob:/);
  const pictureOf = async (html) => {
    routes['/'] = typed('text/html', html, { 'content-security-policy': "script-src 'none'" });
    return (await draw('/', { screenshot: true })).screenshot;
  };
  expect((await pictureOf(drawn.html)).equals(drawn.screenshot)).toBe(true);
  expect((await pictureOf(page)).equals(drawn.screenshot)).toBe(false);
});

test('nothing that runs or navigates is left', async () => {
  const { draw } = await drawnWeb({
    '/': scripted(
      "app.append(document.createComment('--><script>run()</scr' + 'ipt>'))",
      `<meta http-equiv="refresh" content="99; url=/run"><a href=" java\tscript:run()" onclick="run()">link</a><svg><script>1</script></svg>
      <template><script>run()</script></template><iframe sandbox srcdoc="<script>run()</script>boxed"></iframe>`,
    ),
  });
  const { html } = await draw();
  expect(html).not.toMatch(/script|run/);
  expect(html).toContain('boxed');
});

test('drawing a page twice gives the same HTML', async () => {
  const { draw } = await drawnWeb({
    '*': scripted(`say(Math.random()); say(Math.random()); say(crypto.randomUUID()); app.append(new Comment(Date.now()));
      app.append(Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob([])) }))`),
  });
  const { html } = await draw('http://localhost/');
  expect(new Set(html.match(/\[.*?\]/g)).size).toBe(3);
  expect((await draw('http://localhost/')).html).toBe(html);
});

test('text that a rule hides is kept and marked', async () => {
  const { draw } = await drawnWeb({
    '/': '<style>.off { display: none }</style><div class="off"><p class="off">Error</p></div><p>Fine</p>',
  });
  expect((await draw()).html).toContain(
    '<body><div class="off" data-webtable-hidden=""><p class="off">Error</p></div><p>Fine</p>',
  );
});

test("a page's patches to the language do not affect how it is read", async () => {
  const { draw } = await drawnWeb({
    '/': scripted("say('patched'); Array.from = JSON.stringify = Map = getComputedStyle = null"),
  });
  expect((await draw()).html).toContain('[patched]');
});

test('a canvas that cannot be read is reported', async () => {
  const { draw } = await drawnWeb({
    '/': scripted(
      "onload = () => c.getContext('2d').drawImage(i, 0, 0)",
      '<canvas id="c"></canvas><img id="i" src="http://other.test/">',
    ),
    'http://other.test/': typed('image/svg+xml', square('red')),
  });
  expect(codesOf(await draw())).toEqual(['image-unreadable']);
});
