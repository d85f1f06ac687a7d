import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { unique } from '../base/collections';
import { SEVERITIES } from '../base/severity';
import { plural, showControls } from '../base/text';
import { isOpen, type Finding } from '../findings/finding';
import { isFiltering, lensesOf, NO_FILTER, type Filter } from './filter';

interface Props {
  all: Finding[];
  matching: Finding[];
  filter: Filter;
  onChange: (filter: Filter) => void;
}

export function FilterBar({ all, matching, filter, onChange }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const clear = (): void => {
    onChange(NO_FILTER);
    input.current?.focus();
  };
  return (
    <div class="filter" role="search" aria-label="Findings">
      <input
        ref={input}
        type="search"
        aria-label="Filter findings"
        placeholder="Filter findings"
        value={filter.text}
        onInput={(event) => onChange({ ...filter, text: event.currentTarget.value })}
      />
      <Choice
        label="Severity"
        all="All severities"
        options={SEVERITIES}
        value={filter.severity}
        onChange={(severity) => onChange({ ...filter, severity })}
      />
      <Choice
        label="Lens"
        all="All lenses"
        options={unique(all.flatMap(lensesOf))}
        value={filter.lens}
        onChange={(lens) => onChange({ ...filter, lens })}
      />
      <p class="filter-result muted">
        <span role="status">{isFiltering(filter) && describe(all, matching)}</span>
        {isFiltering(filter) && (
          <button type="button" class="link" onClick={clear}>
            Clear filters
          </button>
        )}
      </p>
    </div>
  );
}

function describe(all: Finding[], matching: Finding[]): string {
  const countOpen = (findings: Finding[]): number => findings.filter(isOpen).length;
  const shown = countOpen(matching);
  const aside = matching.length - shown;
  return `Showing ${shown} of ${plural(countOpen(all), 'finding')}${aside ? `, and ${aside} set aside` : ''}.`;
}

function Choice(props: {
  label: string;
  all: string;
  options: readonly string[];
  value: string;
  onChange: (value: string) => void;
}): JSX.Element {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      <option value="">{props.all}</option>
      {props.options.map((option) => (
        <option value={option}>{showControls(option)}</option>
      ))}
    </select>
  );
}
