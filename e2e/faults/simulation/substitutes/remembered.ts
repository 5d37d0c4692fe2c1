const keyOf = (value) => {
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex');
  return value?.toHex?.() ?? JSON.stringify(value);
};

/** A pure function that works each answer out once. */
export function remembered(work, keyFor = (...args) => args) {
  const answers = new Map();
  return function (...args) {
    const key = keyFor.apply(this, args).map(keyOf).join();
    if (!answers.has(key)) answers.set(key, work.apply(this, args));
    return answers.get(key);
  };
}
