import type { CDPSession, Page } from 'playwright-core';
import { oneLine } from '../../base/text';

/** An element that is drawn, or a piece of text, whose tag is `#text`. */
export interface Drawn {
  tag: string;
  attributes: Record<string, string>;
  text: string;
  /** In the page's coordinates. */
  box?: { x: number; y: number; width: number; height: number };
  /** It lies over the page, and does not scroll with it. */
  isFixed: boolean;
  parent?: Drawn;
  children: Drawn[];
}

/** What the page shows, as one tree. The browser's own snapshot sees into frames and closed shadow roots, as no script can. */
export async function drawingOf(page: Page): Promise<Drawn> {
  const session = await page.context().newCDPSession(page);
  try {
    const { root, byId } = await snapshot(session);
    for (const frame of page.mainFrame().childFrames()) {
      // Only a frame from another site has a session, and a snapshot, of its own. It may go at any time.
      await page
        .context()
        .newCDPSession(frame)
        .then(async (inner) => {
          const content = await snapshot(inner).finally(() => inner.detach());
          const { backendNodeId } = await session.send('DOM.getFrameOwner', { frameId: content.frameId });
          embed(content.root, byId.get(backendNodeId));
        })
        .catch(() => undefined);
    }
    return root;
  } finally {
    await session.detach();
  }
}

/** The node and all within it, in the order of the page. */
export function within(node: Drawn, found: Drawn[] = []): Drawn[] {
  found.push(node);
  for (const child of node.children) within(child, found);
  return found;
}

/** The node itself, or the nearest around it, that passes the test. */
export function closest(node: Drawn | undefined, test: (one: Drawn) => boolean): Drawn | undefined {
  while (node && !test(node)) node = node.parent;
  return node;
}

export function textOf(node: Drawn): string {
  return within(node)
    .flatMap(({ text }) => text || [])
    .join(' ');
}

async function snapshot(
  session: CDPSession,
): Promise<{ root: Drawn; byId: Map<number | undefined, Drawn>; frameId: string }> {
  const { documents, strings } = await session.send('DOMSnapshot.captureSnapshot', {
    computedStyles: ['position', 'visibility', 'opacity'],
  });
  const string = (index = -1): string => strings[index] ?? '';
  const byId = new Map<number | undefined, Drawn>();

  const read = (document: number): Drawn | undefined => {
    const { nodes, layout } = documents[document] ?? {};
    if (!nodes || !layout) return undefined;
    const rows = new Map(layout.nodeIndex.map((node, row) => [node, row]));
    const drawn: (Drawn | undefined)[] = [];
    nodes.parentIndex?.forEach((parentIndex, i) => {
      const parent = drawn[parentIndex];
      const row = rows.get(i) ?? -1;
      const [position, visibility, opacity] = (layout.styles[row] ?? []).map((index) => string(index));
      if (i > 0 && (!parent || opacity === '0')) return;
      const [x = 0, y = 0, width = 0, height = 0] = layout.bounds[row] ?? [];
      const isShown = width > 1 && height > 1 && x + width > 0 && visibility !== 'hidden';
      const tag = string(nodes.nodeName?.[i]).toLowerCase();
      const pairs = nodes.attributes?.[i] ?? [];
      const node: Drawn = {
        tag,
        attributes: Object.fromEntries(
          pairs.flatMap((name, at) => (at % 2 ? [] : [[string(name), string(pairs[at + 1])]])),
        ),
        text: isShown && tag === '#text' ? oneLine(string(nodes.nodeValue?.[i])) : '',
        box: isShown ? { x, y, width, height } : undefined,
        isFixed: position === 'fixed' && tag !== '#text',
        parent,
        children: [],
      };
      parent?.children.push(node);
      byId.set(nodes.backendNodeId?.[i], (drawn[i] = node));
    });
    const { index = [], value = [] } = nodes.contentDocumentIndex ?? {};
    index.forEach((owner, at) => embed(read(value[at] ?? -1), drawn[owner]));
    return drawn[0];
  };

  const root = read(0);
  if (!root) throw new Error('it has no document');
  return { root, byId, frameId: string(documents[0]?.frameId) };
}

function embed(content?: Drawn, frame?: Drawn): void {
  if (!content || !frame?.box) return;
  const { x, y } = frame.box;
  for (const node of within(content)) {
    node.box &&= { ...node.box, x: node.box.x + x, y: node.box.y + y };
    node.isFixed = false;
  }
  content.parent = frame;
  frame.children = [content];
}
