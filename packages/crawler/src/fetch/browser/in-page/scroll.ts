/**
 * Scrolls from `from` to the present end a screen at a time, since a jump would miss what loads as it comes into view,
 * and then goes back. Resolves to how far it came.
 */
export async function scrollThrough(from: number, maxScreens: number): Promise<number> {
  const canScroll = (element: Element): boolean => element.scrollHeight > element.clientHeight + 1;
  let scroller = document.scrollingElement;
  // An application often fills the window, and scrolls a pane within it.
  if (!scroller || !canScroll(scroller)) {
    scroller = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
    for (
      let depth = 0;
      scroller && !(canScroll(scroller) && /auto|scroll/.test(getComputedStyle(scroller).overflowY));
      depth++
    )
      scroller = depth < 1000 ? scroller.parentElement : null;
  }
  if (!scroller) return 0;
  const pane = scroller;
  const { scrollTop: start, clientHeight: screen } = pane;
  const end = Math.min(pane.scrollHeight - screen, from + maxScreens * screen);
  const show = async (top: number): Promise<void> => {
    pane.scrollTo({ top, behavior: 'instant' });
    // Observers are told after the frame has been drawn.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  };
  if (end <= from) return from;
  for (let top = from; top < end; top += screen) await show(Math.min(top + screen, end));
  await show(start);
  return end;
}
