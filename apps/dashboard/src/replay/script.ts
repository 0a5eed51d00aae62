export const SCRIPT_PATH = '/assets/replay.js';

/** A fragment never reaches the server. An anchor is handed to the frame here, and a drawn page's route becomes an address. */
export const script = `
const frame = document.querySelector('.replay-screen iframe');
function follow() {
  const [, route, anchor = ''] = /^#(!?\\/[^#]+)(#.*)?/.exec(location.hash) ?? [];
  const { routes } = frame.dataset;
  if (route && routes) location.replace(routes + '%23' + route.replace(/[^\\w/!.~=&:@,+-]/g, encodeURIComponent) + anchor);
  else frame.contentWindow.location.replace(frame.src + (location.hash || '#'));
}
if (location.hash) follow();
addEventListener('hashchange', follow);
`;
