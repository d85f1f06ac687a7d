import assert from 'node:assert/strict';
import { renderMarkdown } from '../../src/review';
import { stagedChange } from '../support/repository';
import { atLine, cartChange, reviewed } from '../support/review';

describe('a report, for someone who has never seen one', () => {
  it('opens with what was checked, what the change does, and its files in reading order', async () => {
    const files = {
      'README.md': 'Pay.\n',
      'a.test.js': "import './checkout.js';\n",
      'checkout.js': "import { netOf } from './net.js';\nexport const pay = (sum) => netOf(sum);\n",
      'net.js': 'export const netOf = (sum) => sum * TAX_RATE;\n',
      'tax.js': 'export const TAX_RATE = 1.2;\n',
    };
    const { review } = await reviewed(stagedChange({}, files), {
      classify: { intent: 'Adds tax at checkout.', changed_behaviour: ['Totals rise'] },
    });
    const [opening] = renderMarkdown(review).split('## Lens verdicts');
    assert.match(opening, /\*\*Pass\.\*\* 5 lenses read 5 files\. No Block or Nit was found\./);
    assert.match(
      opening,
      /What it does: Adds tax at checkout\.\n\n- Totals rise\n\nRead in this order: tax\.js, net\.js, checkout\.js, a\.test\.js/,
    );
    assert.doesNotMatch(renderMarkdown(review), /Correct\b|quote gate|grade [ABC]|demoted/i);
  });

  it('passes no lens that raised a Block and fails none that had no model, while the stored values stay', async () => {
    const both = await reviewed(cartChange(), { lens: { findings: [atLine(6)] } }, { mode: 'quick' });
    assert.deepEqual(
      [both.lens('bugs').overall_verdict, /- bugs: (\S+)/.exec(renderMarkdown(both.review))[1]],
      ['PASS', 'NEEDS-WORK'],
    );
    const none = await reviewed(cartChange(), null);
    assert.equal(none.lens('bugs').overall_verdict, 'FAILED');
    assert.doesNotMatch(renderMarkdown(none.review), /fail/i);
  });
});
