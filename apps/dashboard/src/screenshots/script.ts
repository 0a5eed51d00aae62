export const SCRIPT_PATH = '/assets/screenshots.js';

/** Adds the slider, and dragging on the pictures. It listens on the window, since a live update may replace the elements. */
export const script = `
const part = (selector) => document.querySelector('.screenshots ' + selector);
const PLACES = { before: 100, both: 50, after: 0 };

function divide(place) {
  const slider = part('[type=range]');
  slider.value = place;
  part('.screenshot-layers').style.setProperty('--divider', slider.value + '%');
  const view = slider.value === '100' ? 'before' : slider.value === '0' ? 'after' : 'both';
  part('[value=' + view + ']').checked = true;
}

addEventListener('input', ({ target }) => {
  if (target === part('[type=range]')) divide(target.value);
  else if (target.name === 'screenshot-view') divide(PLACES[target.value]);
});

addEventListener('click', ({ target }) => {
  const side = target.closest('.screenshot-captions a')?.hash.slice(1).split('-')[0];
  if (side) divide(PLACES[side]);
});

for (const type of ['pointerdown', 'pointermove'])
  addEventListener(type, ({ target, buttons, clientX, pointerType }) => {
    const box = target.closest?.('.screenshot-layers')?.getBoundingClientRect();
    if (box && buttons === 1 && pointerType !== 'touch') divide((100 * (clientX - box.left)) / box.width);
  });

part('[type=range]').hidden = false;
`;
