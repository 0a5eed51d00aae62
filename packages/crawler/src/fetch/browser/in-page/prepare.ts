/// <reference lib="dom" />
// Each function in this folder is sent to the browser as text, so it can use nothing from outside its own body.

/** Runs in every frame before its scripts, and among them. `url` is that of the page being drawn. */
export function preparePage(url: string): void {
  // Generated ids and shuffled lists come out the same each time that a page is drawn.
  let state = 0;
  for (const character of url + location.pathname) state = (Math.imul(state, 31) + character.charCodeAt(0)) | 0;
  Math.random = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };

  // A server may refuse a UUID that it has seen before, so these stay random. Their ending lets the HTML be rid of that.
  const randomUuid = crypto.randomUUID?.bind(crypto);
  let count = 0;
  if (randomUuid)
    crypto.randomUUID = () =>
      `${randomUuid().slice(0, 24)}eb7ab1e${(count++ % 2 ** 20).toString(16).padStart(5, '0')}` as never;

  // A URL such as `mailto:` would start another program.
  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
    const { destination } = event as Event & { destination: { url: string } };
    if (!/^(?:https?|about|blob|data):/.test(destination.url)) event.preventDefault();
  });
}
