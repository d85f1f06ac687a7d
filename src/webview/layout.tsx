import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from './controls';
import type { Look } from './looks';
import { Prose, ProseList } from './text';

interface SectionProps {
  title: string;
  count?: number;
  hint?: string;
  children: ComponentChildren;
}

function Heading({ title, count, hint }: Omit<SectionProps, 'children'>): JSX.Element {
  return (
    <>
      <h2>
        {title} {count !== undefined && <span class="badge">{count}</span>}
      </h2>
      {hint && <span class="muted">{hint}</span>}
    </>
  );
}

export function Section({ look, children, ...heading }: SectionProps & { look: Look }): JSX.Element {
  return (
    <section class="section" aria-label={heading.title}>
      <div class="section-head">
        <Icon {...look} />
        <Heading {...heading} />
      </div>
      {children}
    </section>
  );
}

/** Draws its content only while open, so that long lists cost nothing until they are wanted. */
export function Fold(props: { summary: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon icon={open ? 'chevron-down' : 'chevron-right'} />
        {props.summary}
      </summary>
      {open && <div class="fold-body">{props.children}</div>}
    </details>
  );
}

/** Left out when it counts nothing. */
export function FoldedSection({ children, ...heading }: SectionProps): JSX.Element | null {
  return heading.count === 0 ? null : <Fold summary={<Heading {...heading} />}>{children}</Fold>;
}

type Fact = JSX.Element | string | string[] | false | null | undefined;

/** Labelled rows. Empty ones are left out. */
export function Facts({ rows }: { rows: Record<string, Fact> }): JSX.Element | null {
  const filled = Object.entries(rows).filter(([, fact]) => (Array.isArray(fact) ? fact.length > 0 : fact));
  if (filled.length === 0) return null;
  return (
    <dl class="facts">
      {filled.map(([label, fact]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {typeof fact === 'string' ? (
              <Prose text={fact} />
            ) : Array.isArray(fact) ? (
              <ProseList items={fact} />
            ) : (
              fact
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Short facts on one line. Empty ones are left out. */
export function Meta({ items }: { items: Exclude<Fact, string[]>[] }): JSX.Element {
  return (
    <ul class="meta">
      {items.filter(Boolean).map((item) => (
        <li>{typeof item === 'string' ? <Prose text={item} /> : item}</li>
      ))}
    </ul>
  );
}
