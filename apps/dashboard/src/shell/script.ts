/**
 * Improves pages that work without it. A screen is brought up to date whenever the database's revision differs, and every
 * second or so while it has an element with `data-live="always"`. Once something has been typed or chosen on it, only
 * its other elements with an `id` and `data-live` are.
 */
export const script = `
const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const edited = new Set();
addEventListener('input', ({ target }) => edited.add(target));

const isEdited = (part) => [...edited].some((field) => part.contains(field));
const isHeld = (part) =>
  part.matches(':active') || (!getSelection().isCollapsed && part.contains(getSelection().anchorNode));

// What has not changed is left in place, so that a frame does not load again and a box stays scrolled.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const children = [...fresh.childNodes];
  if (old.childNodes.length !== children.length || !old.cloneNode().isEqualNode(fresh.cloneNode())) old.replaceWith(fresh);
  else [...old.childNodes].forEach((child, index) => patch(child, children[index]));
}

function update(part, fresh) {
  const opened = new Set(all('details[open] > summary', part).map((summary) => summary.textContent));
  for (const summary of all('details > summary', fresh)) summary.parentNode.open ||= opened.has(summary.textContent);
  const active = document.activeElement;
  const focused = part.contains(active) && active.cloneNode(true);
  patch(part, fresh);
  if (focused && !focused.isEqualNode(document.activeElement))
    all(focused.localName).find((each) => each.isEqualNode(focused))?.focus({ preventScroll: true });
}

async function refresh() {
  if (document.hidden || !root.dataset.revision) return;
  if (!document.querySelector('[data-live=always]')) {
    const { revision } = await (await fetch('/api/revision')).json();
    if (revision === root.dataset.revision) return;
  }
  const response = await fetch(location.href, { headers: { accept: 'text/html' } });
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  if (!page.documentElement.dataset.revision) return;
  const main = document.getElementById('main');
  const parts = isEdited(main) || isHeld(main) ? all('[id][data-live]') : [main, ...all('.top [id][data-live]')];
  if (!isHeld(main)) root.dataset.revision = page.documentElement.dataset.revision;
  if (parts.includes(main)) document.title = page.title;
  for (const part of parts) {
    const fresh = page.getElementById(part.id);
    if (fresh && !isEdited(part) && !isHeld(part)) update(part, fresh);
  }
}

(async () => {
  // A screen that is slow to make is asked for less often.
  for (let tookMs = 0; ; ) {
    await new Promise((resolve) => setTimeout(resolve, Math.max(1000, Math.min(10000, 3 * tookMs))));
    const start = performance.now();
    await refresh().catch(() => {});
    tookMs = performance.now() - start;
  }
})();

addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.target.matches('input, textarea, select')) return;
  const control = document.querySelector('[aria-keyshortcuts="' + CSS.escape(event.key) + '"]');
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
});

addEventListener('change', ({ target }) => {
  if (target.matches('[data-submit]')) target.form.requestSubmit();
});
`;
