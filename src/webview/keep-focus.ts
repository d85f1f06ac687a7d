const cards = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('[data-finding]')];

function isInSight(element: HTMLElement): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < window.innerHeight;
}

/**
 * The browser starts again from the top when a focused button goes, as its card is dismissed or its reply is sent, and
 * when the editor hands the focus back after a prompt. This returns it to that button, its card, or the next card.
 */
export function keepFocusAmongCards(): void {
  let last: { element: HTMLElement; id?: string; index: number } | undefined;
  document.addEventListener('focusin', ({ target }) => {
    const element = target as HTMLElement;
    const card = element.closest<HTMLElement>('[data-finding]');
    last = card ? { element, id: card.dataset.finding, index: cards().indexOf(card) } : undefined;
  });
  document.addEventListener('pointerdown', ({ target }) => {
    if (!last?.element.contains(target as Node)) last = undefined;
  });
  const restore = (): void => {
    if (!last || !document.hasFocus() || document.activeElement !== document.body) return;
    const all = cards();
    const { element, id, index } = last;
    const same = all.find((card) => card.dataset.finding === id && !card.closest('.appendix'));
    // Not a button that is gone, nor one that is scrolled away, which Space would press.
    const target = isInSight(element) ? element : (same ?? all[index] ?? all.at(-1));
    // A click into the panel gives it the focus first, and a scroll now would put another button under the pointer.
    target?.focus({ preventScroll: true });
  };
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
  window.addEventListener('focus', restore);
}
