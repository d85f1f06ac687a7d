import { exclusively } from '../../src/ledger/folder';
import { dismiss, findRepository, openReport, tick } from '../../src/review';

// A process that writes to a ledger: `writer.ts <folder> <audit file> <name>`. With no audit file, it holds the lock.

async function write(folder, jsonPath, name) {
  if (!jsonPath)
    return exclusively(await findRepository(folder), () => {
      console.log('held');
      return new Promise(() => {});
    });
  const { review, texts } = await openReport(jsonPath, { folder });
  for (let i = 0; i < 15; i++) {
    const id = `${name}${i}`;
    await dismiss({ folder }, { finding: { ...review.findings[0], id }, text: texts['cart.js'] });
    await tick({ folder }, review, { id, reason: id, toVerify: id, commands: [], lenses: [] }, 'passed');
  }
}

void write(...process.argv.slice(2));
