import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

export const PANEL_VIEW_TYPE = 'reviewDeep.report';

export function panelOptions(extension: vscode.Uri): vscode.WebviewOptions {
  const localResourceRoots = ['dist', 'media'].map((folder) => vscode.Uri.joinPath(extension, folder));
  return { enableScripts: true, enableForms: false, localResourceRoots };
}

/** The page may load its own script, styles and icon font, and show the images that it is handed. Nothing else. */
export function panelHtml(webview: vscode.Webview, extension: vscode.Uri): string {
  const nonce = randomBytes(16).toString('hex');
  const url = (path: string): string => webview.asWebviewUri(vscode.Uri.joinPath(extension, path)).toString();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    `script-src 'nonce-${nonce}'`,
  ].join('; ');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Audit report</title>
    <link rel="stylesheet" href="${url('dist/codicon.css')}" />
    <link rel="stylesheet" href="${url('media/panel.css')}" />
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${url('dist/webview.js')}"></script>
  </body>
</html>`;
}
