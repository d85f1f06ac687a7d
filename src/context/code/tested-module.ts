import { moduleName } from './names';

/** The module that a test is named after: `cart` for `cart.test.ts`, `test_cart.py` and `cart_test.go`. */
export function testedModule(path: string): string {
  return moduleName(path).replace(/^test_|[_-](test|spec)$|(Tests?|IT)$/g, '');
}
