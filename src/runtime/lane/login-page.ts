import { sum } from '../../base/collections';
import { closest, textOf, within, type Drawn } from './drawing';
import * as SAYS from './login-words';

// A wall is a page that asks for a login and offers little else. The limits are characters of that else.
const BESIDE_A_TITLED_LOGIN = 1500;
const BESIDE_A_LOGIN = 300;
const BESIDE_A_DEMAND = 60;
const BESIDE_A_SIDEBAR = 10;

const MAX_GREETING_CHARS = 30;
const MAX_LABEL_CHARS = 60;
const MAX_DEMAND_CHARS = 160;
/** The share of the width, on either side, that is the margin. */
const MARGIN = 0.24;
/** A wider column is a part of the page's own. */
const MAX_SIDEBAR_SHARE = 0.32;
/** Each field is judged with its whole form, which in a large table takes seconds. */
const MAX_FIELDS = 50;

interface Size {
  width: number;
  height: number;
}

/** Whether a login is what the page, or a dialog that covers it, is for. */
export function isLoginPage(root: Drawn, title: string, screen: Size): boolean {
  const covers = within(root).filter(
    (node) => (node.isFixed || isDialog(node)) && coversMiddle(node, screen),
  );
  return asksForLogin(root, title, screen) || covers.some((cover) => asksForLogin(cover, '', screen));
}

/** Whether there is anywhere to log in at all, however small. */
export function offersLogin(root: Drawn): boolean {
  return within(root).some((node) => node.box && (isSecret(node) || isIdentity(node) || logsIn(node)));
}

/** The page's own text, without its menus and headings. */
export function contentOf(root: Drawn): string {
  return within(root)
    .flatMap((node) => (node.text && !closest(node, (one) => isMenu(one) || isHeading(one)) ? node.text : []))
    .join(' ');
}

function asksForLogin(stage: Drawn, title: string, screen: Size): boolean {
  const shown = within(stage).filter(({ box }) => box);
  const inMenu = (node: Drawn): boolean =>
    (closest(node, (one) => one === stage || isMenu(one)) ?? stage) !== stage;
  const own = shown.filter((node) => !inMenu(node));
  const headings = own.filter(isHeading);
  const heading =
    headings.find(({ tag }) => tag === 'h1') ??
    // A login's card may have a header of its own.
    shown.find((node) => node.tag === 'h1' && namesLogin(textOf(node)) && !inMargin(node, screen)) ??
    headings.find((node) => !inMargin(node, screen));
  const isHeaded = heading !== undefined && namesLogin(textOf(heading));
  const isTitled = isHeaded || namesLogin(title);
  const isLoggedIn = shown.some((node) => isControl(node) && SAYS.LOG_OUT.test(labelOf(node)));
  const notices = shown.filter((node) => node !== stage && isCookieNotice(node));
  const texts = own
    .filter(({ text }) => text && !(text.length < MAX_GREETING_CHARS && SAYS.AROUND_LOGIN.test(text)))
    .filter((node) => !closest(node, (one) => notices.includes(one)));
  const lengthOf = (some: Drawn[]): number => sum(some.map(({ text }) => text.length));

  const isBare = lengthOf(texts) < BESIDE_A_DEMAND;
  const main = own.find((node) => /^(main|article)$/.test(node.tag) && textOf(node) !== '');
  const isAside = (form: Drawn): boolean =>
    inMenu(form) ||
    (!stage.parent && inMargin(form, screen) && texts.some((node) => !inColumnOf(form, node))) ||
    (main !== undefined && !closest(form, (one) => one === main) && !coversMiddle(form, screen));

  const prompts = [...shown.filter(isControl), ...shown.filter(isField).slice(0, MAX_FIELDS)].filter(
    (node) =>
      isPrompt(node) ||
      (isTitled && (isSecret(node) || isIdentity(node))) ||
      (isHeaded && isField(node) && !inMenu(node)) ||
      (isBare && isFirstStep(node)),
  );
  const hasForm =
    !isLoggedIn &&
    prompts.map(formOf).some((form) => {
      const others = lengthOf(texts.filter((node) => !closest(node, (one) => one === form)));
      if (isTitled) return others < BESIDE_A_TITLED_LOGIN;
      if (isAside(form)) return others < BESIDE_A_SIDEBAR;
      // On a split screen, the page's first heading is that of the other half.
      const above = headings.find((node) => inColumnOf(form, node));
      return others < (above && namesLogin(textOf(above)) ? BESIDE_A_TITLED_LOGIN : BESIDE_A_LOGIN);
    });
  if (hasForm) return true;

  // With no form, there is only a button to go by, or a sentence, which a link may split.
  const demands = own.filter((node) => node.children.some(({ text }) => text) && isDemand(textOf(node)));
  const rest = texts.filter(
    (node) => !closest(node, (one) => isHeading(one) || logsIn(one) || demands.includes(one)),
  );
  if (demands.length > 0) return lengthOf(rest) < BESIDE_A_DEMAND;
  if (isLoggedIn || !own.some(logsIn)) return false;
  if (isTitled) return lengthOf(rest) < BESIDE_A_LOGIN;
  // A link above the heading is a menu's, and a picture under it is no logo.
  const isAbove = heading !== undefined && own.findLastIndex(logsIn) < own.indexOf(heading);
  if (own.some(isContent) || (isAbove && own.slice(own.indexOf(heading)).some(({ tag }) => tag === 'img')))
    return false;
  const isOnlyWayOn = heading !== undefined && !isAbove && own.filter(isControl).every(logsIn);
  return rest.length === 0 || (isOnlyWayOn && lengthOf(rest) < BESIDE_A_DEMAND);
}

/** A field or button with which a login begins. */
function isPrompt(node: Drawn): boolean {
  if (isControl(node))
    return labelOf(node).length < MAX_LABEL_CHARS && SAYS.WITH_PROVIDER.test(labelOf(node));
  if (!isField(node)) return false;
  const parts = within(formOf(node)).filter(({ box }) => box);
  const saysSo = parts.some((part) => (isHeading(part) || isButton(part)) && namesLogin(labelOf(part)));
  if (saysSo) return true;
  if (parts.filter(isField).length > 3) return false;
  const buttons = parts.filter(isButton);
  if (buttons.length > 0 && buttons.every((button) => SAYS.SAVE.test(labelOf(button)))) return false;
  // A form that sets a password asks for it twice, or says that it is new.
  const secrets = parts.filter(isSecret);
  if (secrets.length > 0)
    return secrets.length === 1 && secrets[0]?.attributes.autocomplete !== 'new-password';
  return /username/.test(node.attributes.autocomplete ?? '');
}

/** A lone field that asks who you are, before the next page asks for the rest. */
function isFirstStep(node: Drawn): boolean {
  if (!isIdentity(node)) return false;
  const parts = within(formOf(node)).filter(({ box }) => box);
  return (
    parts.filter(isField).length === 1 &&
    parts.some((part) => isButton(part) && SAYS.GO_ON.test(labelOf(part)))
  );
}

/** Not every login is a `<form>`. */
function formOf(prompt: Drawn): Drawn {
  const form = closest(prompt, ({ tag }) => tag === 'form');
  if (form || isControl(prompt)) return form ?? prompt;
  const group = closest(prompt, (node) => within(node).some(isButton));
  return group && textOf(group).length < BESIDE_A_LOGIN && group.tag !== 'body' ? group : prompt;
}

/** A lone field or button is narrow wherever it stands. */
function columnOf(form: Drawn): Drawn['box'] {
  return closest(form, (node) => Boolean(node.box) && !isField(node) && !isControl(node))?.box;
}

function inMargin(form: Drawn, { width }: Size): boolean {
  const box = columnOf(form);
  if (!box || box.width > MAX_SIDEBAR_SHARE * width) return false;
  return Math.abs((box.x + box.width / 2) / width - 0.5) > 0.5 - MARGIN;
}

function inColumnOf(form: Drawn, { box }: Drawn): boolean {
  const column = columnOf(form);
  if (!box || !column) return false;
  const middle = box.x + box.width / 2;
  return middle > column.x && middle < column.x + column.width;
}

function coversMiddle({ box }: Drawn, { width, height }: Size): boolean {
  if (!box) return false;
  return (
    box.x < width / 2 &&
    box.x + box.width > width / 2 &&
    box.y < height / 2 &&
    box.y + box.height > height / 4
  );
}

function namesLogin(label: string): boolean {
  return label.length < MAX_LABEL_CHARS && SAYS.LOG_IN.test(label);
}

function isDemand(text: string): boolean {
  if (text.length > MAX_DEMAND_CHARS) return false;
  return SAYS.SHUT_OUT.test(text) || (SAYS.LOG_IN.test(text) && SAYS.INSISTS.test(text));
}

function logsIn(node: Drawn): boolean {
  return isControl(node) && namesLogin(labelOf(node));
}

function labelOf(node: Drawn): string {
  return textOf(node) || (node.attributes['aria-label'] ?? node.attributes.value ?? '');
}

function isSecret(node: Drawn): boolean {
  const { type, name, autocomplete } = node.attributes;
  return (
    isField(node) &&
    [type, name, autocomplete].some((word) => /^(password|pin|one-time-code)$/i.test(word ?? ''))
  );
}

function isIdentity(node: Drawn): boolean {
  const { type, name, id, autocomplete, placeholder } = node.attributes;
  return (
    isField(node) &&
    /mail|user|login|identifier|account|phone|\btel\b/i.test(
      [type, name, id, autocomplete, placeholder].join(' '),
    )
  );
}

function isField({ tag, attributes: { type = '' } }: Drawn): boolean {
  return tag === 'input' && !/^(submit|button|image|reset|checkbox|radio|hidden|search)$/i.test(type);
}

function isButton({ tag, attributes: { type = '', role } }: Drawn): boolean {
  return tag === 'button' || role === 'button' || (tag === 'input' && /^(submit|button)$/i.test(type));
}

function isControl(node: Drawn): boolean {
  return node.tag === 'a' || isButton(node);
}

function isContent({ tag }: Drawn): boolean {
  return /^(canvas|video|table|textarea|select|input)$/.test(tag);
}

function isHeading({ tag, attributes }: Drawn): boolean {
  return /^(h[1-6]|legend)$/.test(tag) || attributes.role === 'heading';
}

function isCookieNotice(node: Drawn): boolean {
  return (node.isFixed || isDialog(node)) && /cookie/i.test(textOf(node)) && !within(node).some(isField);
}

function isDialog({ tag, attributes }: Drawn): boolean {
  return tag === 'dialog' || /dialog/.test(attributes.role ?? '');
}

function isMenu({ tag, attributes: { role = '', id = '', class: classes = '' } }: Drawn): boolean {
  if (/^(nav|aside|header|footer)$/.test(tag) || /^(navigation|complementary|banner|contentinfo)$/.test(role))
    return true;
  return tag !== 'body' && /(^|\s)(side-?bar|navbar)(\s|$)/i.test(`${id} ${classes}`);
}
