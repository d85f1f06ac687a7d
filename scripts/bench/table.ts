import { availableParallelism, cpus } from 'node:os';

export function report(measure: string, value: number, unit: string, most: number): void {
  const shown = Number(value.toPrecision(3));
  console.log(`| ${measure} | ${shown}${unit} | ${most}${unit} | ${value <= most ? 'met' : 'MISSED'} |`);
  if (value > most) process.exitCode = 1;
}

/** Prints the table's head, has `measure` report its rows, and ends the process. */
export function runBench(measure: () => Promise<void>): void {
  console.log(
    `Simulated, on ${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}\n`,
  );
  console.log('| Measure | Result | At most | |\n| --- | --- | --- | --- |');
  measure()
    .catch((error) => {
      console.error(error);
      process.exitCode = 2;
    })
    .finally(() => process.exit());
}
