import { useState } from 'react';

/**
 * The result of a test that the operator ran. It is shown only while `basis`, what was tested, is
 * as it was when the test began. The component must draw again when that changes.
 */
export function useResult<Result>(basis: () => unknown) {
  const [last, setLast] = useState<{ of: string; result: Result }>();
  const record = async (test: () => Promise<Result>) => {
    const of = JSON.stringify(basis());
    setLast(undefined);
    setLast({ of, result: await test() });
  };
  return [last && last.of === JSON.stringify(basis()) ? last.result : undefined, record] as const;
}
