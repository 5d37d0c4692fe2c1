/**
 * Takes `2.5`, `$1,200.50` and `20%`. A comma is taken only between thousands, since `1,5` is one
 * and a half to some people and a slip to others.
 */
export function amountFrom(typed: string, what: string): number {
  const text = typed
    .trim()
    .replace('−', '-')
    .replace(/^\$\s*|\s*[%x×$]$/g, '');
  if (/^-?(\d+|[1-9]\d{0,2}([,\s_]\d{3})+|(?=\.))(\.\d+)?$/.test(text) && /\d/.test(text)) {
    return Number(text.replace(/[,\s_]/g, ''));
  }
  throw new Error(`${what} must be a number, with a point for decimals, like 2.5.`);
}

export function optionalAmount(typed: string, what: string): number | undefined {
  return typed.trim() ? amountFrom(typed, what) : undefined;
}
