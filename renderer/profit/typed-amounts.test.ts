import { expect, test } from 'vitest';
import { amountFrom } from './typed-amounts.ts';

test.each([
  ['2.5', 2.5],
  [' $1,200.50 ', 1200.5],
  ['97 000', 97_000],
  ['.5', 0.5],
  ['20 %', 20],
  ['1.5x', 1.5],
  ['−10', -10],
])('%s is read as %d', (typed, amount) => expect(amountFrom(typed, 'It')).toBe(amount));

test.each(['1,5', '0,500', '1.200,50', '1e3', '.', '-', '$', 'ten'])('%s is refused', (typed) => {
  expect(() => amountFrom(typed, 'The rate')).toThrow('The rate must be a number');
});
