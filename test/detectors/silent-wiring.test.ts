import { check } from './check-cases';

const added = (text) => [null, text];
const SCRIPT = {
  'scan.ts': added('export function scanUpload$() {}'),
  'scan.test.ts': added('scanUpload$();'),
};
const PYTHON = { 'scan.py': added('def scan_upload$(): pass'), 'test_scan.py': added('scan_upload$()') };
const go = (folder) => ({
  'go.mod': 'module shop',
  [`${folder}/scan.go`]: added('package scan\nfunc ScanUpload$() {}'),
  'scan_test.go': added('package scan\nfunc TestIt() { ScanUpload$() }'),
});
const java = (annotation) => ({
  'com/example/Scan.java': ['class Scan {\n}', `class Scan {\n${annotation} void scanUpload$() {}\n}`],
  'ScanTest.java': added('class ScanTest { void it() { scan.scanUpload$(); } }'),
});

describe('silent-wiring', () => {
  // prettier-ignore
  check('silent-wiring', {
    'TypeScript: a function that only tests call': [SCRIPT, 'lead Block scan.ts:1 scan.test.ts:1'],
    'JavaScript: one that is imported and never called': [{ 'scan.js': SCRIPT['scan.ts'], 'scan.test.js': SCRIPT['scan.test.ts'], 'app.js': "import { scanUpload$ } from './scan';" }, 'lead Block scan.js:1 scan.test.js:1'],
    'TypeScript: one that the product calls': [{ ...SCRIPT, 'app.ts': 'scanUpload$();' }],
    "TypeScript: a library's export": [{ ...SCRIPT, 'package.json': '{ "main": "index.js" }', 'index.ts': "export * from './scan';" }],
    'Python: a function that only tests call': [PYTHON, 'lead Block scan.py:1 test_scan.py:1'],
    'Python: a decorated one': [{ ...PYTHON, 'scan.py': added('@app.route("/")\ndef scan_upload$(): pass') }],
    'Python: one named in configuration': [{ ...PYTHON, 'jobs.yml': 'run: scan.scan_upload$' }],
    'Go: an internal function that only tests call': [go('internal'), 'lead Block internal/scan.go:2 scan_test.go:2'],
    "Go: a library's export": [go('scan')],
    'Java: a method that only tests call': [java(''), 'lead Block com/example/Scan.java:2 ScanTest.java:1'],
    'Java: an annotated one': [java('@Scheduled')],
  }, { intent: 'Uploads are now scanned' });

  // prettier-ignore
  check('silent-wiring', {
    'a helper ahead of its caller, as FYI': [SCRIPT, 'lead FYI scan.ts:1 scan.test.ts:1'],
  }, { intent: 'Add a helper' });
});
