import { randomBytes } from 'node:crypto';

export const blob = (bytes) => randomBytes(bytes).toString('base64');

export const code = (source, outputs = []) => ({
  cell_type: 'code',
  execution_count: 1,
  metadata: {},
  outputs,
  source: source.split(/(?<=\n)/),
});

export const plot = (data) => ({ data: { 'image/png': data }, metadata: {}, output_type: 'display_data' });
export const printed = (text) => ({ name: 'stdout', output_type: 'stream', text: [text] });

/** As Jupyter writes one. */
export const notebook = (cells, indent = 1) =>
  `${JSON.stringify({ cells, metadata: { language_info: { name: 'python' } }, nbformat: 4, nbformat_minor: 2 }, null, indent)}\n`;
