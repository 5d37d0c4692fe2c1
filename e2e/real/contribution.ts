import { script } from '../support/test-agent.ts';

export const REPORT = 'TEST_REPORT.txt';

/** The agent runs the project's own command, and delivers what it printed. */
export function testingTask(command: string) {
  const log = '"$TMPDIR/log"';
  const shell = `(${command}) >${log} 2>&1; echo "exit $?" >>${log}; tail -n 40 ${log} >${REPORT}`;
  return `Run the tests and report.\n${script({ shell })}`;
}

/** This computer's toolchains, and none of its other variables. */
export function operatorWithToolchains() {
  const { HOME, PATH, CARGO_HOME, RUSTUP_HOME, JAVA_HOME } = process.env;
  return { HOME, PATH, CARGO_HOME, RUSTUP_HOME, JAVA_HOME };
}
