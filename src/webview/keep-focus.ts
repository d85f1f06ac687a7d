const cards = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('[data-finding]')];

/**
 * A focused button goes when its card is dismissed or its reply is sent, and the browser then starts again from the top.
 * This moves the focus to that card, or to the one that took its place.
 */
export function keepFocusAmongCards(): void {
  let last: { element: Element; id?: string; index: number } | undefined;
  document.addEventListener('focusin', ({ target }) => {
    const card = (target as Element).closest<HTMLElement>('[data-finding]');
    last = card
      ? { element: target as Element, id: card.dataset.finding, index: cards().indexOf(card) }
      : undefined;
  });
  const restore = (): void => {
    if (!last || last.element.isConnected || !document.hasFocus() || document.activeElement !== document.body)
      return;
    const all = cards();
    const { id, index } = last;
    const same = all.find((card) => card.dataset.finding === id && !card.closest('.appendix'));
    // A click into the panel gives it the focus first, and a scroll now would put another button under the pointer.
    (same ?? all[index] ?? all.at(-1))?.focus({ preventScroll: true });
  };
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
  // The editor asks for a dismissal's reason in a box of its own, and hands the focus back afterwards.
  window.addEventListener('focus', restore);
}
