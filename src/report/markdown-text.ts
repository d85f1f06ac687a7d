import { oneLine, showControls } from '../base/text';

// Quoted and model-written text must stay text wherever Markdown is rendered.

const CODE_SPAN_OR_ADDRESS = /(`[^`]+`|(?:[a-z]{1,30}:\/\/|www\.|[\w.+-]{1,64}@(?=[\w-]+\.[\w-]))[^\s`]*)/i;

/** An underscore inside a word is no emphasis, so `snake_case` stays as it is. */
const MARKUP = /[\\[\]<*~]|&(?=[#\w]+;)|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** One line of Markdown that cannot become a link, an image, HTML or a new block. Code spans are kept. */
export function inline(text: string): string {
  const parts = showControls(oneLine(text)).split(CODE_SPAN_OR_ADDRESS);
  const escaped = parts.map((part, i) => {
    if (i % 2 === 1) return part.startsWith('`') ? part : `\`${part}\``;
    return part.replace(MARKUP, '\\$&').replaceAll('`', "'");
  });
  return escaped.join('').replace(/^[#>+=-]|(?<=^\d+)[.)](?= |$)/, '\\$&');
}

/** A code block whose fence is longer than any run of backticks in it. */
export function fenced(text: string, language = '', indent = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  const lines = showControls(text.replaceAll('\r\n', '\n')).split('\n');
  return [fence + language, ...lines, fence].map((line) => indent + line).join('\n');
}

export function editAsDiff({ original, replacement }: { original: string; replacement: string }): string {
  return `${original.replace(/^/gm, '-')}\n${replacement.replace(/^/gm, '+')}`;
}
